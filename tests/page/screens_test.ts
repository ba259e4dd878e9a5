// Every screen in Chromium, over the demo's agents.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { chromiumPath, launchBrowser, WIDTHS } from "../support/browser.ts";
import { Sandbox } from "../support/sandbox.ts";
import { startServer } from "../support/server.ts";
import { assertSound, openPage } from "./support.ts";

for (const width of WIDTHS) {
  Deno.test(
    `the demo at ${width} pixels: every screen is sound, and its agents react`,
    { ignore: !chromiumPath },
    async () => {
      using box = new Sandbox();
      const temp = box.path("temp");
      fs.mkdirSync(temp);
      await using server = await startServer(box, { args: ["demo", "--serve"], env: { TMPDIR: temp } });
      await using browser = await launchBrowser();
      await using page = await openPage(browser, width, server.url);
      await page.getByLabel("Pairing code").fill("WRONG");
      await page.button("Pair").click();
      await page.sees("That code is wrong");
      await assertSound(page, "pairing");
      await page.getByLabel("Pairing code").fill(server.pairUrl);
      await page.button("Pair").click();

      await page.sees("This would cost 1 file with uncommitted changes");
      await page.locator(".patch .added", { hasText: "npm ci" }).waitFor();
      assert.equal(await page.title(), "(5) handback");
      await page.button("Approve").first().click({ trial: true });
      await assertSound(page, "the inbox");
      if (width < 600) await page.card("ioredis").getByRole("button", { name: "Deny" }).tap();
      else for (const key of "jd") await page.keyboard.press(key);
      await page.told(/^Delivered to api/);
      await page.card("ioredis").waitFor({ state: "detached" });
      await page.card("1,200").getByRole("button", { name: "Dismiss" }).click();
      await page.card("1,200").waitFor({ state: "detached" });
      await page.button("Bring back").click();
      await page.told(/^It is back/);
      await page.button(/Convert all tonight/).click();
      await page.told(/^Queued for billing/);

      await page.go("Since you left");
      await page.getByRole("img", { name: /worked 3\dm, waited 2\dm/ }).first().waitFor();
      await assertSound(page, "the digest");
      await page.go("Agents");
      for (const reaction of ["Logins are limited", "Your note is taken care of"]) await page.sees(reaction);
      await page.card("dark theme").getByRole("button", { name: "Stop" }).click();
      await page.told(/^Queued for mobile/);
      await assertSound(page, "the agents");
      await page.go(/a cent short/);
      await page.locator(".evidence", { hasText: "a refund rounds toward zero" }).waitFor();
      await assertSound(page, "one agent");

      await page.go("Review changes");
      await page.button("Comment on line 6").first().click();
      await page.button("Comment on line 8").click();
      await page.keyboard.type("Mind refunds.");
      await page.sees("On lines 6 to 8");
      await assertSound(page, "a review");
      await page.button("Copy evidence").click();
      await page.told(/^Evidence copied/);
      assert.match(await page.evaluate("navigator.clipboard.readText()"), /^### Evidence/);
      await page.button("Undo").click();
      await page.button("Undo 2 files").waitFor();
      await assertSound(page, "an undo");
      await page.button("Undo 2 files").click();
      await page.told(/^Restored 2 files/);
      await page.button("Redo").click();
      await page.button("Redo 2 files").click();
      await page.told(/^Changed 2 files/);

      await page.go("Agents");
      await page.sees("say when to go on");
      await page.card("Rate-limit").getByRole("button", { name: "Note" }).click();
      await page.getByLabel("Send its next prompt").fill("Allow ten a minute");
      await page.button("Send").click();
      await page.told(/^Queued for api/);
      await page.card("Rate-limit").getByText("Your note is taken care of").waitFor();
      await page.goto(`${server.url}/#/agent?host=claude&session=gone`);
      await page.sees("That session is no longer in the store.");
      await assertSound(page, "an error");
      await page.button("Live").click();
      await assertSound(page, "this device");
      const { installabilityErrors } = await (await page.context().newCDPSession(page)).send(
        "Page.getInstallabilityErrors",
      );
      assert.deepEqual(installabilityErrors.filter(({ errorId }) => errorId !== "in-incognito"), []);
      const token = await page.evaluate("JSON.parse(localStorage.token)");
      await page.button("Unpair this device").click();
      await page.getByLabel("Pairing code").waitFor();
      assert.equal((await server.send("/api/board", { token })).status, 401);
      await server[Symbol.asyncDispose]();
      assert.deepEqual([fs.readdirSync(temp), fs.existsSync(box.state)], [[], false]);
    },
  );
}
