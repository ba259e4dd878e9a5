// The page in Chromium, answering the real CLIs.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { startAgent } from "../hosts/rig/agent.ts";
import { claude } from "../hosts/rig/claude.ts";
import { codexOnSharedServer } from "../hosts/rig/shared_server.ts";
import { hasTmux } from "../hosts/rig/terminal.ts";
import { waitUntil } from "../hosts/rig/wait_until.ts";
import { becomes, DECISION } from "../support/answers.ts";
import { chromiumPath, launchBrowser, WIDTHS } from "../support/browser.ts";
import { Sandbox } from "../support/sandbox.ts";
import { startServer } from "../support/server.ts";
import { openPage } from "./support.ts";

const hosts = {
  claude: () => ({ ...claude, [Symbol.dispose]() {} }),
  codex: (box) => codexOnSharedServer(box, 'sandbox_mode="read-only"', 'approval_policy="on-request"'),
};

for (const [name, hostIn] of Object.entries(hosts)) {
  Deno.test(`${name}: a phone and a desktop pair, approve, deny, pick, reply, comment and undo`, {
    ignore: !chromiumPath || !hasTmux || process.platform !== "linux",
  }, async () => {
    using box = new Sandbox();
    box.initRepo();
    box.configure({ report: { mode: "off" }, footer: "off" });
    using host = hostIn(box);
    await using server = await startServer(box);
    await using agent = await startAgent(host, box);
    await using terminal = await agent.open({ permissions: host.asking.permissions });
    await using browser = await launchBrowser();
    const news = () => agent.model.requests.map(({ news }) => news).join("\n");
    const heard = (text) => waitUntil(() => news().includes(text), () => `${text} in:\n${news().slice(-1500)}`);

    for (const width of WIDTHS) {
      const [made, refused] = [`made-${width}.md`, `refused-${width}.md`];
      agent.model.steps.push(
        ...[made, refused].map((file) => host.asking.reply(`echo hello > ${file}`)),
        { text: DECISION.replace("SQLite", `SQLite ${width}`) },
        { text: DECISION.replace("database", "cache") },
        { text: "Noted." },
        { text: `Mended ${width}.` },
      );
      const { pairUrl, code } = box.json(["pair"]);
      await using page = await openPage(browser, width, width < 600 ? server.url : pairUrl);
      if (width < 600) {
        await page.getByLabel("Pairing code").fill(code);
        await page.button("Pair").click();
      }
      await page.sees("Nothing needs you");
      await terminal.type("Make the files.");

      await page.card(made).getByRole("button", { name: "Approve" }).click();
      await page.told(/^Delivered/);
      await page.card(refused).getByRole("button", { name: "Deny" }).click();
      await page.told(/^Delivered/);
      await page.button(/SQLite/).click();
      await page.told(/^Delivered/);
      await heard(`Option 2: SQLite ${width}`);
      await page.card("Which cache?").getByRole("textbox").fill(`Use none at ${width}`);
      await page.button("Send").click();
      await page.told(/^Delivered/);
      await heard(`Use none at ${width}`);
      assert.deepEqual([made, refused].map((file) => fs.existsSync(box.path(file))), [true, false]);

      await page.go("Agents");
      await page.go("Noted.");
      await page.go("Review changes");
      await page.button("Comment on line 1").click();
      await page.getByLabel("Comment", { exact: true }).fill("Say goodbye too.");
      await page.reload();
      await page.button("Send to the agent").click();
      await page.told(/^Delivered/);
      await heard(`${made}, line 1 (turn`);
      await heard("> +hello\nSay goodbye too.");
      await terminal.waitFor(`Mended ${width}.`);
      await becomes(box, "done");

      await page.button("Undo").click();
      await page.button("Undo 1 file").click();
      await page.told(/^Restored 1 file/);
      assert.equal(fs.existsSync(box.path(made)), false);
    }
  });
}
