import assert from "node:assert/strict";
import axe from "axe-core";
import { newDevice } from "../support/browser.ts";

/** A paired device. Its disposal fails on a script error, a refusal by the content policy, or a request elsewhere. */
export async function openPage(browser, width, link) {
  const page = await newDevice(browser, width);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => /Content.Security|Trusted/i.test(message.text()) && faults.push(message.text()));
  page.on("request", (request) => new URL(request.url()).origin !== new URL(link).origin && faults.push(request.url()));
  await page.goto(link);
  return Object.assign(page, {
    button: (name) => page.getByRole("button", { name }),
    go: (name) => page.getByRole("link", { name }).first().click(),
    card: (text) => page.locator("article", { hasText: text }),
    sees: (text) => page.getByText(text).locator("visible=true").first().waitFor(),
    /** Waits for a notice, and closes it in the same step, since it soon leaves by itself. */
    async told(text) {
      const said = await page.waitForFunction(() => {
        const words = document.querySelector(".notices")?.innerText;
        document.querySelector('.notice [aria-label="Close"]')?.click();
        return words;
      });
      assert.match(await said.jsonValue(), text);
    },
    async [Symbol.asyncDispose]() {
      await page.context().close();
      assert.deepEqual(faults, []);
    },
  });
}

/** In light and in dark: axe finds nothing serious, and nothing is wider than the screen. */
export async function assertSound(page, screen) {
  if (!await page.evaluate("'axe' in window")) await page.evaluate(axe.source);
  for (const [colorScheme, only] of [["light", {}], ["dark", { runOnly: ["color-contrast"] }]]) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate(
      (only) => globalThis.axe.run({ ...only, preload: false, resultTypes: ["violations"] }),
      only,
    );
    const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
    assert.deepEqual(
      serious.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`)),
      [],
      `${screen}, ${colorScheme}`,
    );
  }
  assert.ok(
    await page.evaluate("document.documentElement.scrollWidth") <= page.viewportSize().width,
    `${screen} is too wide`,
  );
}
