// Whose change it is. Commands here are only reported to the hook: an effect does what they would have done.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { Agent, GOOD_REPORT } from "../support/agent.ts";
import { initNodeProject } from "../support/project.ts";
import { Sandbox } from "../support/sandbox.ts";
import { lines, runScript, takeBack, tick, ungatedSandbox } from "../support/undo.ts";

function scenario(name, play, host = "claude") {
  Deno.test(name, () => {
    using box = ungatedSandbox();
    box.initRepo({ "a.txt": lines(), "b.txt": lines() });
    const agent = new Agent(box, { host });
    agent.prompt();
    play(agent, box);
  });
}

function atDialog(agent, tool, input) {
  const call = agent.call(tool, input);
  agent.send("PreToolUse", call);
  agent.send("PermissionRequest", call);
  return call;
}

function undone(agent) {
  agent.stop(GOOD_REPORT);
  return takeBack(agent.sandbox, "undo");
}

scenario("a command that was refused owns nothing", (agent, box) => {
  agent.write("a.txt", "agent\n");
  atDialog(agent, "Bash", { command: "node codemod.js" });
  box.write("b.txt", "user\n");
  const { restored, left } = undone(agent);
  assert.deepEqual([restored, left, box.read("b.txt")], [["a.txt"], {}, "user\n"]);
});

scenario("a command whose end was lost may have run, so what changed meanwhile is listed", (agent, box) => {
  agent.write("a.txt", "agent\n");
  agent.send("PreToolUse", agent.call("Bash", { command: "node codemod.js" }));
  tick();
  box.write("b.txt", "whose?\n");
  const { restored, left } = undone(agent);
  assert.deepEqual([restored, Object.keys(left), box.read("b.txt")], [["a.txt"], ["b.txt"], "whose?\n"]);
});

scenario("a subagent's command with no end owns nothing, since a rule may have refused it", (agent, box) => {
  const subagent = { agent_id: "sub-1", agent_type: "general-purpose" };
  agent.write("a.txt", "agent\n");
  agent.send("SubagentStart", subagent);
  agent.send("PreToolUse", { ...agent.call("Bash", { command: "node codemod.js" }), ...subagent });
  tick();
  box.write("b.txt", "user\n");
  agent.send("SubagentStop", subagent);
  const { restored, left } = undone(agent);
  assert.deepEqual([restored, Object.keys(left), box.read("b.txt")], [["a.txt"], ["b.txt"], "user\n"]);
});

scenario("an approved command owns only what changed while it really ran", (agent, box) => {
  const call = atDialog(agent, "Bash", { command: "node codemod.js" });
  box.write("b.txt", "user\n");
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 900);
  box.write("a.txt", "agent\n");
  agent.send("PostToolUse", { ...call, tool_response: { stdout: "" }, duration_ms: 600 });
  assert.deepEqual([undone(agent).restored, box.read("a.txt"), box.read("b.txt")], [["a.txt"], lines(), "user\n"]);
});

scenario("where the host does not say when an approved command began, only what it names is undone", (agent, box) => {
  const call = atDialog(agent, "Bash", { command: "node gen.js > a.txt" });
  box.write("b.txt", "user\n");
  box.write("a.txt", "agent\n");
  agent.finish(call);
  const { restored, left } = undone(agent);
  assert.deepEqual([restored, Object.keys(left), box.read("b.txt")], [["a.txt"], ["b.txt"], "user\n"]);
}, "codex");

scenario("what the user saves in a file while its edit waits at a dialog stays", (agent, box) => {
  const call = atDialog(agent, "Edit", { file_path: box.path("a.txt"), old_string: "line 2\n", new_string: "agent\n" });
  box.write("a.txt", lines({ 2: "agent", 15: "user" }));
  agent.send("PostToolUse", { ...call, tool_response: {} });
  assert.deepEqual([undone(agent).left, box.read("a.txt")], [{}, lines({ 15: "user" })]);
});

scenario("the user's edits on both sides of a command that names the file stay", (agent, box) => {
  box.write("a.txt", lines({ 1: "user" }));
  tick();
  agent.shell("sed -i s/9/x/ a.txt", { effect: () => box.write("a.txt", lines({ 1: "user", 9: "agent" })) });
  tick();
  box.write("a.txt", lines({ 1: "user", 9: "agent", 17: "user" }));
  assert.deepEqual([undone(agent).left, box.read("a.txt")], [{}, lines({ 1: "user", 17: "user" })]);
});

scenario("a change of only brackets and spaces after an edit is not taken for the agent's", (agent, box) => {
  agent.write("a.txt", lines({ 1: "agent" }));
  tick();
  box.write("a.txt", lines({ 1: "agent", 9: "(line 9)" }));
  assert.deepEqual([undone(agent).left, box.read("a.txt")], [{}, lines({ 9: "(line 9)" })]);
});

scenario("an edit of the user's that a look at a few files passed over stays theirs", (agent, box) => {
  box.write("b.txt", lines({ 1: "user" }));
  agent.write("a.txt", "agent\n");
  agent.shell("npm test");
  agent.write("b.txt", lines({ 1: "user", 9: "agent" }));
  assert.deepEqual([undone(agent).left, box.read("b.txt")], [{}, lines({ 1: "user" })]);
});

for (const command of ["git pull", "sh sync.sh"]) {
  scenario(`what \`${command}\` brings in mid-turn is the new base`, (agent, box) => {
    box.git("checkout", "-qb", "theirs");
    for (const name of ["a.txt", "b.txt"]) box.write(name, lines({ 1: "theirs" }));
    box.git("commit", "-qam", "Their work");
    box.git("checkout", "-q", "-");
    agent.stop(GOOD_REPORT);
    agent.prompt();
    agent.shell(command, { effect: () => box.git("merge", "-q", "theirs") });
    agent.write("a.txt", lines({ 1: "theirs", 9: "agent" }));
    runScript(agent, () => box.write("b.txt", lines({ 1: "theirs", 9: "agent" })));
    assert.deepEqual(undone(agent).left, {});
    for (const name of ["a.txt", "b.txt"]) assert.equal(box.read(name), lines({ 1: "theirs" }));
  });
}

scenario("a call that comes with no prompt gets a baseline first", (agent, box) => {
  agent.stop(GOOD_REPORT);
  box.write("a.txt", lines({ 1: "user" }));
  runScript(agent, () => box.write("a.txt", lines({ 1: "user", 9: "agent" })));
  assert.deepEqual([undone(agent).restored, box.read("a.txt")], [["a.txt"], lines({ 1: "user" })]);
});

scenario("when the store failed at the prompt, what a script changed is listed and left", (agent, box) => {
  agent.stop(GOOD_REPORT);
  box.write("a.txt", lines({ 1: "user" }));
  const file = join(box.state, "handback.db");
  const parts = ["", "-wal", "-shm"].filter((end) => fs.existsSync(file + end));
  for (const end of parts) fs.renameSync(file + end, `${file}.away${end}`);
  fs.mkdirSync(file);
  box.expectErrors(/The store in .* failed/);
  agent.prompt();
  runScript(agent, () => box.write("a.txt", lines({ 1: "user", 9: "agent" })));
  fs.rmdirSync(file);
  for (const end of parts) fs.renameSync(`${file}.away${end}`, file + end);
  assert.deepEqual([Object.keys(undone(agent).left), box.read("a.txt")], [["a.txt"], lines({ 1: "user", 9: "agent" })]);
});

Deno.test("code that the agent may have changed voids a pass, and sends nobody back", () => {
  using box = new Sandbox();
  box.configure({ report: { mode: "off" }, tests: { mode: "block" } });
  initNodeProject(box);
  const agent = new Agent(box, { host: "codex" });
  agent.prompt();
  agent.write("src/sum.js");
  agent.shell("npm test");
  const call = atDialog(agent, "Bash", { command: "node codemod.js" });
  box.write("src/other.js", "x\n");
  agent.finish(call);
  assert.deepEqual([agent.stop("Done.").reason, agent.show().tests], [undefined, "unverified"]);
  agent.prompt();
  agent.shell("npm test");
  agent.stop("Done.");
  assert.equal(agent.show().tests, "passed");
});
