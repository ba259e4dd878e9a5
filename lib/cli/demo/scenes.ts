import { join } from "node:path";
import { undo } from "../../app/undo.ts";
import { describePreview, describeResult } from "../undo_view.ts";
import { actor } from "./actor.ts";
import { type Narrator, silent } from "./narrator.ts";
import { type Stage, writeFile } from "./stage.ts";

const APP: Record<string, string> = {
  "package.json": JSON.stringify({ scripts: { test: "node --test" } }),
  "src/main.js": "export {};\n",
  "test/main.test.js": 'import "../../../src/main.js";\n',
};

/** Leaves seven agents on the stage's board. */
export async function playScenes(stage: Stage, narrator: Narrator): Promise<void> {
  for (const scene of [reportScene, testsScene, guardScene, undoScene]) await scene(stage, narrator);
  await otherAgents(stage);
}

async function reportScene(stage: Stage, narrator: Narrator): Promise<void> {
  await narrator.scene("1. A turn that changed something ends with a report that you can read cold");
  const cwd = stage.project("handbook", "main", { "setup.md": "# Setup\n" });
  const agent = actor(stage, narrator, { host: "claude", id: "7c1e52d0", cwd });
  await agent.prompt("Add the VPN step");
  await agent.write("setup.md", "# Setup\n\nJoin the VPN first.\n");
  await agent.stop("Updated setup.md. Let me know if you need anything else!");
  await agent.stop(
    "## ✅ DONE\n**Setup now starts with joining the VPN**\n\n## ⏳ PENDING\n**you: add the VPN's address**\n\n" +
      "It is in no file here. It goes in the first step of setup.md.",
  );
}

async function testsScene(stage: Stage, narrator: Narrator): Promise<void> {
  await narrator.scene('2. "All tests pass" has to be true');
  const agent = actor(stage, narrator, { host: "claude", id: "e94b07a3", cwd: stage.project("shop", "fix-tax", APP) });
  const report = "## ✅ DONE\n**Tax is rounded to the cent**\n\nAll tests pass.";
  await agent.prompt("Fix the tax rounding");
  await agent.write("src/main.js", "export const round = Math.floor;\n");
  await agent.shell("npm test", "47 passed, 1 failed", 1);
  await agent.stop(report);
  await agent.write("src/main.js", "export const round = Math.round;\n");
  await agent.shell("npm test", "48 passed");
  await agent.stop(report);
}

async function guardScene(stage: Stage, narrator: Narrator): Promise<void> {
  await narrator.scene("3. Work that exists nowhere else is not wiped without your word");
  const cwd = stage.project("search", "ranking", APP);
  const agent = actor(stage, narrator, { host: "codex", id: "019b3c41-5d2e-7f01", cwd });
  writeFile(join(cwd, "src/main.js"), "export const weights = [3, 2, 1];\n");
  await agent.prompt("Start the ranking over");
  if (!stage.hasGit) return narrator.say("", "dim", "(skipped: this scene needs git, which is not installed)");
  const wipe = "git reset --hard";
  const code = /allow (\w{4})/.exec(await agent.shell(wipe) ?? "")?.[1];
  if (!code) throw new Error("The guard did not stop the demo's command. Please report this as a bug.");
  await agent.prompt(`allow ${code}`);
  if (!await agent.shell(wipe)) await narrator.say("handback", "green", "(lets it through, this once)");
}

async function undoScene(stage: Stage, narrator: Narrator): Promise<void> {
  await narrator.scene("4. No guard sees inside every script, so a turn can be taken back");
  const cwd = stage.project("blog", "main", { "posts/hello.md": "# Hello\n" });
  const id = "b58d21f6";
  const agent = actor(stage, narrator, { host: "claude", id, cwd });
  writeFile(join(cwd, "posts/draft.md"), "# A draft of yours\n\nIt is in no commit.\n");
  await agent.prompt("Add front matter to the posts");
  await agent.script("python3 add_front_matter.py", () => {
    for (const name of ["hello", "draft"]) writeFile(join(cwd, `posts/${name}.md`), "");
  });
  await agent.stop("## ✅ DONE\n**Every post has front matter**");
  await narrator.say("you", "cyan", "$ handback undo blog --yes");
  const done = await stage.call(undo, { session: id });
  const lines = [...describePreview(done.preview), describeResult(done)];
  await narrator.say("handback", "green", lines.join("\n"));
}

async function otherAgents(stage: Stage): Promise<void> {
  const api = stage.project("api", "rate-limit", APP);
  const asking = actor(stage, silent, { host: "claude", id: "3f2a9c18", cwd: api, minutesAgo: 4 });
  await asking.prompt("Rate-limit the login");
  await asking.write("src/main.js", "export const limit = 5;\n");
  await asking.askPermission("npm install ioredis");

  const billing = stage.project("billing", "invoices", APP);
  const deciding = actor(stage, silent, { host: "codex", id: "019b3a77-c410-72d9", cwd: billing, minutesAgo: 12 });
  await deciding.prompt("Add PDF invoices");
  await deciding.write("src/main.js", 'export const format = "pdf";\n');
  await deciding.shell("npm test", "31 passed");
  await deciding.stop(
    "## ✅ DONE\n**New invoices are PDFs**\n\n## ❓ DECISION\n**Convert the 1,200 old invoices too?**\n\n" +
      "1. Convert on first download (recommended): no downtime, one slow download each.\n" +
      "2. Convert all tonight: billing is read-only for about 20 minutes.",
  );

  const mobile = stage.project("mobile", "dark-mode", APP);
  const halted = actor(stage, silent, { host: "codex", id: "019b38f2-91ab-7c3e", cwd: mobile, minutesAgo: 26 });
  await halted.prompt("Add a dark theme");
  await halted.write("src/main.js", 'export const theme = "dark";\n');
  await halted.shell("npm test", "10 passed, 2 failed", 1);
  await halted.interrupt();
}
