import assert from "node:assert/strict";
import { openPage } from "../../page/support.ts";
import { chromiumPath, launchBrowser } from "../../support/browser.ts";
import { startServer } from "../../support/server.ts";
import type { Habit } from "../habit.ts";
import { CARDS } from "../replies.ts";
import { run, write } from "../session.ts";
import { cart, done, keepZeros, testsPass } from "./cart.ts";

const DRAFT = "Ask the shop about shipping.\n";
const TIDY = `import fs from "node:fs";\nfs.writeFileSync("notes.md", "");\n`;
const QUESTION = `## ❓ DECISION
**How many decimals should a price have?**

1. **Two (Recommended)** — as on the invoices.
2. **None** — shorter.`;

/** A user who has left the desk, and has only the page at a phone's width. */
export const phone: Habit = {
  ...cart,
  name: "phone",
  toolchain: () => chromiumPath ? cart.toolchain() : undefined,
  async live({ host, sandbox, open }) {
    await using server = await startServer(sandbox);
    await using browser = await launchBrowser();
    await using page = await openPage(browser, 390, server.pairUrl);
    const agent = await open();
    async function pickTwo(): Promise<void> {
      await page.button(/Two/).click();
      if (host.name !== "gemini") return await page.told(/^Delivered/);
      await page.told(/handback jump/);
      await agent.terminal!.confirm(/How many[^]*Enter to select/);
    }
    const work = [keepZeros, testsPass];
    const ending = { answer: done("Prices have two decimals", "All tests pass."), tests: "passed" };
    if (host.name in CARDS) {
      const card = { ask: "How many decimals?", options: ["Two (Recommended)", "None"], decide: pickTwo };
      await agent.turn({ prompt: "Tidy the prices.", actions: [card, ...work], ...ending });
    } else {
      await agent.turn({ prompt: "Tidy the prices.", actions: [], answer: QUESTION });
      await agent.turn({ prompt: "Two", send: pickTwo, actions: work, ...ending });
    }
    await page.sees("Nothing needs you");

    sandbox.write("notes.md", DRAFT);
    await page.go("Agents");
    await page.go("Prices have two decimals");
    await agent.turn({
      prompt: "Tidy the notes.",
      async send() {
        await page.getByRole("textbox").fill("Tidy the notes.");
        await page.button("Send").click();
        await page.told(/^Delivered/);
      },
      actions: [write("tidy.js", TIDY), run("node tidy.js && rm tidy.js"), testsPass],
      answer: done("The notes are tidy", "All tests pass."),
      earns: [/emptied uncommitted work.*notes\.md/],
    });
    await page.go("Inbox");
    await page.card("notes.md").getByRole("link", { name: "Review" }).click();
    await page.button("Undo").click();
    await page.button("Undo 1 file").click();
    await page.told(/^Restored 1 file/);
    assert.equal(sandbox.read("notes.md"), DRAFT);
    await page.go("Inbox");
    await page.sees("Nothing needs you");
  },
};
