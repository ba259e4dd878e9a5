// The agents of the page's demo. Each plays its past hour, and returns what it does from now on.
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Actor, actor, type Role } from "./actor.ts";
import { silent } from "./narrator.ts";
import { invoiceIn, LIMITER, PACKAGE, TAX, TAX_ROUNDED, TAX_TEST, WORKFLOW } from "./sources.ts";
import { type Stage, writeFile } from "./stage.ts";

/** Resolves to the next note or reply that the user sends to this session. */
type Listen = (id: string) => Promise<string>;
type Part = (stage: Stage, listen: Listen) => Promise<() => Promise<void>>;

const THINKING_MS = 2000;

export const CAST: Part[] = [
  async (stage, listen) => {
    const { agent, takeNotes } = enter(stage, listen, "claude", "3f2a9c18", "api", "rate-limit", PACKAGE);
    await agent.at(31).prompt("Rate-limit the login");
    await agent.at(14).write("src/limiter.js", LIMITER);
    await agent.at(11).shell("npm test", "22 passed");
    const { isApproved } = await agent.at(9).request("Bash", { command: "npm install ioredis --save-exact" });
    return async () => {
      const where = await isApproved ? "Redis, so all servers share them" : "memory, since Redis was refused";
      await finish(agent, "Logins are limited to five a minute", `The counters are in ${where}.`);
      await takeNotes();
    };
  },

  async (stage, listen) => {
    const files = { ...PACKAGE, "src/rank.js": "export const weights = [1, 1, 1];\n" };
    const { agent, cwd, takeNotes } = enter(stage, listen, "claude", "b58d21f6", "search", "ranking", files);
    const file = join(cwd, "src/rank.js");
    writeFile(file, "export const weights = [3, 2, 1];\n");
    await agent.at(16).prompt("Start the ranking over");
    const wipe = (): void => writeFile(file, files["src/rank.js"]);
    const { isApproved } = await agent.at(3).request("Bash", { command: "git reset --hard" }, wipe);
    return async () => {
      await finish(agent, await isApproved ? "The ranking is back at its last commit" : "Your weights are untouched");
      await takeNotes();
    };
  },

  async (stage, listen) => {
    const { agent, cwd, takeNotes } = enter(stage, listen, "claude", "7c1e52d0", "website", "faster-ci", {
      ...PACKAGE,
      "ci.yml": WORKFLOW,
    });
    const edit = {
      file_path: join(cwd, "ci.yml"),
      old_string: "    steps:\n      - run: npm install\n      - run: npm test",
      new_string: "    steps:\n      - run: npm ci --prefer-offline\n      - run: npm test",
    };
    await agent.at(12).prompt("Make CI faster");
    const apply = (): void => writeFile(edit.file_path, WORKFLOW.replace(edit.old_string, edit.new_string));
    const { isApproved } = await agent.at(1).request("Edit", edit, apply);
    return async () => {
      await finish(agent, await isApproved ? "CI installs from its cache" : "CI is left as it was");
      await takeNotes();
    };
  },

  async (stage, listen) => {
    const files = { ...PACKAGE, "src/invoice.js": invoiceIn("html") };
    const { agent, takeNotes } = enter(stage, listen, "codex", "019b3a77-c410-72d9", "billing", "invoices", files);
    await agent.at(58).prompt("Add PDF invoices");
    await agent.at(30).write("src/invoice.js", invoiceIn("pdf"));
    await agent.at(23).shell("npm test", "31 passed");
    await agent.at(22).stop(
      "## ✅ DONE\n**New invoices are PDFs**\n\n## ❓ DECISION\n**Convert the 1,200 old invoices too?**\n\n" +
        "1. Convert on first download (recommended): No downtime, one slow download each.\n" +
        "2. Convert all tonight: Billing is read-only for about 20 minutes.",
    );
    return takeNotes;
  },

  async (stage, listen) => {
    const { agent, takeNotes } = enter(stage, listen, "claude", "e94b07a3", "shop", "fix-tax", {
      ...PACKAGE,
      "src/tax.js": TAX,
    });
    await agent.at(64).prompt("Why are some totals a cent short?");
    await agent.at(55).stop("`taxOn` rounds each line down, and ignores how many were ordered.");
    await agent.at(47).prompt("Fix the tax rounding, and add a test");
    await agent.at(28).write("src/tax.js", TAX_ROUNDED);
    await agent.at(24).write("test/tax.test.js", TAX_TEST);
    await agent.at(18).shell("npm test", "not ok 12 - a refund rounds toward zero\n# tests 48\n# pass 47\n# fail 1", 1);
    const report = "## ✅ DONE\n**Tax is rounded to the nearest cent**\n\n" +
      "`taxOn` rounds each line as the invoice shows it, and totals now count every item of a line. All tests pass.";
    // It insists until the gate gives up and tells the user.
    while (!await agent.at(17).stop(report));
    return takeNotes;
  },

  async (stage, listen) => {
    const { agent, takeNotes } = enter(stage, listen, "codex", "019b38f2-91ab-7c3e", "mobile", "dark-mode", PACKAGE);
    await agent.at(25).prompt("Add a dark theme");
    await agent.at(0).write("src/theme.js", 'export const themes = ["light", "dark"];\n');
    return async () => {
      const commands = ["npm run build:ios", "npm run build:android", "npm run screenshots"];
      for (let at = 0; !await agent.script(commands[at % commands.length]!, () => sleep(4 * THINKING_MS)); at++);
      await agent.stop("## ⏳ PENDING\n**you: say when to go on**\n\nI stopped as you asked. No test has run yet.");
      await takeNotes();
    };
  },
];

function enter(
  stage: Stage,
  listen: Listen,
  host: Role["host"],
  id: string,
  project: string,
  branch: string,
  files: Record<string, string>,
): { agent: Actor; cwd: string; takeNotes(): Promise<void> } {
  const cwd = stage.project(project, branch, files);
  const agent = actor(stage, silent, { host, id, cwd });
  async function takeNotes(): Promise<void> {
    for (let turn = 1;; turn++) {
      const note = await listen(id);
      await agent.at(0).prompt(note);
      await agent.write(`src/follow_up_${turn}.js`, note.replace(/^/gm, "// ") + "\n");
      await finish(agent, "Your note is taken care of", "A scripted agent only writes it down.");
    }
  }
  return { agent, cwd, takeNotes };
}

async function finish(agent: Actor, headline: string, detail = ""): Promise<void> {
  await agent.script("npm run build", () => sleep(THINKING_MS));
  await agent.shell("npm test", "48 passed");
  await agent.stop(`## ✅ DONE\n**${headline}**\n\n${detail}`);
}
