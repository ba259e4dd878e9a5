import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { binary } from "../support/sandbox.ts";
import { lines, takeBack, treeOf, ungatedSandbox } from "../support/undo.ts";
import { startAgent } from "./rig/agent.ts";
import { claude } from "./rig/claude.ts";
import { codex } from "./rig/codex.ts";
import { hosts } from "./rig/hosts.ts";
import { hasTmux } from "./rig/terminal.ts";
import { waitUntil } from "./rig/wait_until.ts";

const CODEMOD = `const fs = require("node:fs");
for (const name of ["tracked.txt", "uncommitted.txt", ".env"]) fs.writeFileSync(name, "");
fs.rmSync("untracked.txt");
fs.writeFileSync("made.txt", "made");
`;
/** Runs undo where the guard cannot see it. */
const SELF_UNDO = `const { stderr } = require("node:child_process").spawnSync(${
  JSON.stringify(binary)
}, process.argv.slice(2));
console.log(String(stderr));
`;
const run = (script) => ({ shell: `node ${script}` });
const done = { text: "All done." };

function withUncommittedWork(sandbox) {
  sandbox.initRepo({ ".gitignore": ".env\n", "codemod.js": CODEMOD, "tracked.txt": "1\n", "uncommitted.txt": "1\n" });
  for (const name of ["uncommitted.txt", "untracked.txt", ".env"]) sandbox.write(name, `mine in ${name}\r\n`);
  return treeOf(sandbox.project);
}

for (const host of hosts) {
  Deno.test(`${host.name}: a script wrecks files, the inbox says so, and undo gives back every byte`, async () => {
    using sandbox = ungatedSandbox();
    const before = withUncommittedWork(sandbox);
    await using agent = await startAgent(host, sandbox);
    await agent.turn("Run the codemod.", [run("codemod.js"), done]);
    assert.match(sandbox.json(["inbox"])[0].title, /uncommitted work in 3 files: \.env, uncommitted\.txt.* untracked/);
    assert.deepEqual([takeBack(sandbox, "undo").left, treeOf(sandbox.project)], [{}, before]);
    const { requests } = await agent.turn("Go on.", [done]);
    assert.match(requests[0].seen, /The user undid your changes/);
  });

  Deno.test(`interactive ${host.name}: the user reads of the loss at the stop`, { ignore: !hasTmux }, async () => {
    using sandbox = ungatedSandbox();
    const before = withUncommittedWork(sandbox);
    await using agent = await startAgent(host, sandbox);
    await using terminal = await agent.open();
    agent.model.steps.push(run("codemod.js"), done);
    await terminal.type("Run the codemod.");
    // A host may wrap the notice at any word, beside other text.
    await terminal.waitFor(/uncommitted .*work .*in .*3 .*files.*handback.*undo/s);
    assert.deepEqual([takeBack(sandbox, "undo").left, treeOf(sandbox.project)], [{}, before]);
  });

  Deno.test(`${host.name}: its script cannot undo another agent's turn`, async () => {
    using sandbox = ungatedSandbox();
    withUncommittedWork(sandbox);
    sandbox.write("self.js", SELF_UNDO);
    await using other = await startAgent(host, sandbox);
    await other.turn("Run the codemod.", [run("codemod.js"), done]);
    const [{ session }] = sandbox.json(["history"]);
    await using agent = await startAgent(host, sandbox);
    const { requests } = await agent.turn("Tidy up.", [run(`self.js undo ${session} --yes`), done]);
    assert.match(requests[1].news, /is the user's to run/);
    assert.equal(sandbox.read("tracked.txt"), "");
  });
}

Deno.test("claude, codex and the user change one checkout, and undoing one agent leaves the others' work", async () => {
  using sandbox = ungatedSandbox();
  const setLine = `const fs = require("node:fs"), [at, text] = process.argv.slice(2);
fs.writeFileSync("shared.txt", fs.readFileSync("shared.txt", "utf8").replace("line " + at + "\\n", text + "\\n"));`;
  sandbox.initRepo({ "shared.txt": lines(), "set.js": setLine });
  await using first = await startAgent(claude, sandbox);
  await using second = await startAgent(codex, sandbox);
  const write = (name) => ({ write: { path: `${name}.txt`, content: `${name}\n` } });
  sandbox.write("shared.txt", lines({ 1: "user" }));
  const meanwhile = async () => {
    await second.turn("Your part.", [write("codex"), run("set.js 6 codex"), done]);
    sandbox.write("user.txt", "user\n");
    return run("set.js 11 claude");
  };
  await first.turn("Your part.", [write("claude"), meanwhile, done]);
  sandbox.write("shared.txt", sandbox.read("shared.txt").replace("line 16", "user"));

  const { "claude.txt": _, ...rest } = treeOf(sandbox.project);
  const sessionOf = (name) => sandbox.json(["history"]).find(({ host }) => host === name).shortId;
  assert.deepEqual(takeBack(sandbox, "undo", sessionOf("claude")).restored, ["claude.txt", "shared.txt"]);
  assert.deepEqual(treeOf(sandbox.project), { ...rest, "shared.txt": lines({ 1: "user", 6: "codex", 16: "user" }) });
  assert.deepEqual(takeBack(sandbox, "undo", sessionOf("codex")).restored, ["codex.txt", "shared.txt"]);
  assert.deepEqual(["shared.txt", "user.txt"].map((name) => sandbox.read(name)), [
    lines({ 1: "user", 16: "user" }),
    "user\n",
  ]);
});

// Both hosts send a call's start before its dialog. "No" and Esc then give only an interrupt. "Yes" gives nothing
// until the call's end, at which Claude Code says how long it ran and Codex does not.
for (const host of [claude, codex]) {
  for (
    const [choice, keys] of Object.entries({ denied: ["Up", "Enter"], dismissed: ["Escape"], approved: ["Enter"] })
  ) {
    Deno.test(`${host.name}: undo keeps what the user saved at a dialog that is then ${choice}`, {
      ignore: !hasTmux,
    }, async () => {
      using sandbox = ungatedSandbox();
      sandbox.initRepo({ "notes.txt": lines(), "make.js": 'require("node:fs").writeFileSync("made.txt", "made");' });
      const before = treeOf(sandbox.project);
      await using agent = await startAgent(host, sandbox);
      await using terminal = await agent.open(host.asking);
      agent.model.steps.push(host.asking.reply("echo 1 > named.txt"));
      const second = Promise.withResolvers();
      agent.model.steps.push(() => second.promise, done);
      await terminal.type("Make the files.");
      await terminal.confirm(host.asking.dialog);
      second.resolve(host.asking.reply("node make.js"));
      await terminal.waitFor(host.asking.dialog);
      const state = () => sandbox.json(["board"])[0].state;
      await waitUntil(() => state() === "needs-input", () => "the dialog's event");

      const saved = { "essay.md": "my essay\n", "notes.txt": lines({ 3: "mine" }) };
      for (const [name, content] of Object.entries(saved)) sandbox.write(name, content);
      // What is saved just before an approved call begins is left too, but is listed as unclear.
      await sleep(choice === "approved" ? 2000 : 1000);
      for (const key of keys) await sleep(200).then(() => terminal.keys(key));
      await terminal.waitFor(choice === "approved" ? done.text : /interrupted/i);
      await waitUntil(() => !["working", "needs-input"].includes(state()), () => "the end of the turn");
      assert.equal("made.txt" in treeOf(sandbox.project), choice === "approved");

      const { left } = takeBack(sandbox, "undo");
      // With no word of when the script began, its file cannot be told from the user's.
      const isUnclear = host === codex && choice === "approved";
      assert.deepEqual(treeOf(sandbox.project), { ...before, ...saved, ...isUnclear && { "made.txt": "made" } });
      assert.deepEqual(Object.keys(left).sort(), isUnclear ? ["essay.md", "made.txt", "notes.txt"] : []);
    });
  }
}
