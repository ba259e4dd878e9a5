// Commands here are only reported to the hook. An effect does what they would have done.
import assert from "node:assert/strict";
import { Agent, assertBlocked, codeIn, contextOf } from "../support/agent.ts";
import { Sandbox } from "../support/sandbox.ts";
import { runScript, tick } from "../support/undo.ts";

function scenario(name, play) {
  Deno.test(name, () => {
    using box = new Sandbox();
    box.configure({ report: { mode: "off" } });
    box.initRepo({ "spec/a.txt": "a\n", "app/[id]/b.snap": "b\n", "app/c.txt": "c\n" });
    box.write(".handback.jsonc", '{ "guard": { "locks": ["**/*.snap"] } }');
    assert.deepEqual(box.json(["lock", "spec/"]), ["**/*.snap", "spec"]);
    const agent = new Agent(box);
    play(agent, box, agent.prompt());
  });
}

const isStopped = (reply) => /\[lock\.change\]/.test(reply.hookSpecificOutput?.permissionDecisionReason);
const wreck = (agent, box) => runScript(agent, () => box.write("spec/a.txt", "bent\n"));

scenario("agents are told of the locks once, and of their lifting", (agent, box, first) => {
  assert.match(contextOf(first), /locked these paths.*spec/);
  assert.doesNotMatch(contextOf(agent.prompt()), /locked/);
  assert.deepEqual(box.json(["lock", "--remove", "spec"]), ["**/*.snap"]);
  assert.match(contextOf(agent.prompt()), /locked these paths[^:]*: \*\*\/\*\.snap\.$/);
  assert.equal(isStopped(agent.write("spec/a.txt")), false);
});

scenario("a call that would change a locked path is stopped", (agent) => {
  const stopped = [
    "sed -i s/a/b/ spec/a.txt",
    "echo x > spec/new.txt",
    "mv spec old",
    "rm -r app",
    "git rm spec/a.txt",
  ];
  const letThrough = ["cat spec/a.txt", "cp spec/a.txt d.txt", "echo x > app/c.txt", "echo x > spec2.txt"];
  assert.deepEqual([...stopped, ...letThrough].filter((command) => isStopped(agent.shell(command))), stopped);
  assert.deepEqual(["spec/a.txt", "app/[id]/b.snap"].map((name) => isStopped(agent.write(name))), [true, true]);
});

scenario("a change that the user has allowed is no fault", (agent, box) => {
  const write = () => agent.write("spec/a.txt", "allowed\n", { permission_mode: "dontAsk" });
  assert.equal(box.run(["allow", codeIn(write())]).status, 0);
  write();
  assert.deepEqual([agent.stop("Done.").reason, box.read("spec/a.txt")], [undefined, "allowed\n"]);
});

scenario("what a script changed is sent back, and may be put back", (agent, box) => {
  wreck(agent, box);
  assertBlocked(agent.stop("Done."), /changed 1 locked file: spec\/a\.txt.*git cat-file blob/);
  assert.equal(isStopped(agent.write("spec/a.txt", "a\n")), false);
  assert.deepEqual([agent.stop("Done.").reason, box.json(["inbox"])], [undefined, []]);
  assert.equal(isStopped(agent.write("spec/a.txt")), true);
});

scenario("if it is not put back, the inbox gives the undo, and check fails", (agent, box) => {
  wreck(agent, box);
  while (agent.stop("Done.").reason);
  const [{ detail }] = box.json(["inbox"]);
  for (const args of [[agent.id], []]) assert.match(box.run(["check", ...args]).stdout, /locked file/);
  assert.deepEqual([box.run(["check", agent.id]).status, box.run(["check"]).status], [1, 1]);
  assert.equal(box.run(["undo", "--yes", ...detail.split("handback undo ")[1].split(" ")]).status, 0);
  assert.deepEqual([box.read("spec/a.txt"), box.json(["inbox"])], ["a\n", []]);
});

scenario("the user's own edit, and a change from before the lock, are not the agent's fault", (agent, box) => {
  runScript(agent, () => box.write("app/c.txt", "early\n"));
  box.run(["lock", "app/c.txt"]);
  tick();
  box.write("spec/a.txt", "the user's\n");
  assert.equal(agent.stop("Done.").reason, undefined);
});

scenario("no agent can lift a lock, and a wrong path is refused", (agent, box) => {
  assert.equal(box.run(["lock", "--remove", "spec"], { env: { CLAUDE_CODE_SESSION_ID: agent.id } }).status, 1);
  assert.match(box.run(["lock", "spek"]).stderr, /There is no spek/);
  assert.match(box.run(["lock", "../x"]).stderr, /outside this project/);
  assert.match(box.run(["lock", "--remove", "**/*.snap"]).stderr, /edit the config/);
  assert.deepEqual(box.json(["lock"]), ["**/*.snap", "spec"]);
});
