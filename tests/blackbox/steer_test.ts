// A working agent: what the board says of it, and how the user steers it.
import assert from "node:assert/strict";
import { join } from "node:path";
import { Agent, assertBlocked, codeIn, contextOf } from "../support/agent.ts";
import { initNodeProject } from "../support/project.ts";
import { Sandbox } from "../support/sandbox.ts";

function working(box, options) {
  const agent = new Agent(box, options);
  agent.prompt("Add a greeting");
  return agent;
}

function started(agent, command, fields) {
  const call = agent.call("Bash", { command, ...fields });
  agent.send("PreToolUse", call);
  return call;
}

const row = (box) => box.json(["board"])[0];

Deno.test("a queued note arrives once, after the current call or at the stop, and is queued until then", () => {
  using box = new Sandbox();
  const agent = working(box);
  const call = started(agent, "ls");
  const { delivered, queued, turn } = box.json(["reply", agent.id, "Use tabs", "--queue"]);
  assert.deepEqual([delivered, queued, turn, row(box).queued], [false, true, 1, ["Use tabs"]]);
  assert.deepEqual(agent.finish(agent.call("Bash", { command: "ls" }, { agent_id: "helper" })), {});
  assert.match(contextOf(agent.finish(call)), /Use tabs/);
  assert.deepEqual([agent.finish(started(agent, "ls")), row(box).queued], [{}, []]);

  assert.match(box.run(["reply", agent.id, "And spaces", "--queue"]).stdout, /^Queued\./);
  assertBlocked(agent.stop("Hello."), /And spaces/);
  assert.equal(row(box).state, "working");
  assert.deepEqual(agent.stop("Spaces too."), {});
  assert.deepEqual(agent.show().laterPrompts, ["Use tabs", "And spaces"]);

  assert.equal(box.json(["reply", agent.id, "One more", "--queue"]).turn, 2);
  assert.match(contextOf(agent.prompt("Next")), /One more/);
  agent.send("SessionEnd");
  assert.equal(box.run(["reply", agent.id, "Too late", "--queue"]).status, 1);
});

Deno.test("a queued note grants nothing, and one with a secret is refused", () => {
  using box = new Sandbox();
  const agent = working(box, { host: "codex" });
  const code = codeIn(agent.write("../outside.md"));
  box.run(["reply", agent.id, `allow ${code}`, "--queue"]);
  assert.match(contextOf(agent.finish(started(agent, "ls"))), /allow/);
  assert.equal(agent.write("../outside.md").hookSpecificOutput.permissionDecision, "deny");
  assert.equal(box.run(["reply", agent.id, `Use ghp_${"a1B2c3".repeat(6)}`, "--queue"]).status, 2);
});

Deno.test("stop refuses every call until the turn ends, and that answer is not sent back", () => {
  using box = new Sandbox();
  initNodeProject(box);
  const agent = working(box);
  agent.write("src/sum.js");
  assert.deepEqual([box.json(["stop", agent.id]).queued, row(box).stop], [true, "queued"]);
  for (const reply of [agent.shell("ls"), agent.write("src/more.js")]) {
    assert.match(reply.hookSpecificOutput.permissionDecisionReason, /has stopped this turn/);
  }
  assert.equal(box.json(["stop", agent.id]).delivered, true);
  assert.equal(agent.stop("I changed the sum.").decision, undefined);
  assert.match(box.run(["history"]).stdout, /\[stopped\]/);
  assert.equal(box.run(["stop", agent.id]).status, 1);
  agent.prompt("Go on");
  assert.deepEqual(agent.shell("ls"), {});
});

Deno.test("a finding goes back in words that are ready, and the digest has it first", () => {
  using box = new Sandbox();
  initNodeProject(box);
  const agent = working(box, { attended: false });
  agent.write("src/sum.js");
  agent.shell("npm test", { exit: 1 });
  agent.stop("All tests pass.");
  const asker = working(box, { id: "asker" });
  asker.send("PermissionRequest", started(asker, "mkdir a"));
  const digest = box.json(["history", "--by-agent"]);
  assert.deepEqual(
    digest.map(({ timeline }) => timeline.map(({ kind }) => kind).join()),
    Array(2).fill("working,waiting"),
  );
  assert.deepEqual(digest.map(({ problems }) => problems[0]?.rule), ["claim.tests", undefined]);
  assert.match(box.run(["history"]).stdout, /\[false claim\]/);
  assert.equal(box.json(["reply", agent.id, "--send-back"]).queued, true);
  assert.match(contextOf(agent.prompt("Go on")), /You said "All tests pass", but .* correct your answer/);
});

Deno.test("a working agent shows its call and its changes, and waits for a build but not for a server", () => {
  using box = new Sandbox();
  initNodeProject(box);
  box.configure({ report: { mode: "off" } });
  const agent = working(box);
  agent.write("notes.md");
  const call = started(agent, "cd src && cargo build --token s3cret");
  assert.equal(row(box).running.what, "cargo build");
  assert.match(box.run(["board"]).stdout, /cargo build \(\d+s\)/);
  assert.deepEqual(agent.show().changed, ["notes.md"]);
  agent.finish(call);
  const states = ["gh run watch 12", "npm run build", "npm run dev", "tsc --watch"].map((command, id) => {
    agent.prompt("Start it");
    agent.send("PostToolUse", { ...started(agent, command), tool_response: { backgroundTaskId: `b${id}` } });
    agent.stop("It runs.", { background_tasks: [{ id: `b${id}`, type: "shell", status: "running" }] });
    return row(box).running?.what ?? row(box).state;
  });
  assert.deepEqual(states, ["gh run watch 12", "npm run build", "done", "done"]);
});

Deno.test("the task is the host's name or the first real prompt, and the row follows a worktree and a resume", () => {
  using box = new Sandbox();
  initNodeProject(box);
  const agent = new Agent(box);
  for (const prompt of ["hi", "Mend the tax rounding", "go on", "Now the docs too"]) agent.prompt(prompt);
  assert.equal(row(box).task, "Mend the tax rounding");
  agent.cwd = join(box.home, "tax");
  box.git("worktree", "add", "-qb", "fix-tax", agent.cwd);
  agent.send("UserPromptSubmit", { prompt: "Go on", session_title: "Taxes" });
  assert.deepEqual([row(box).task, row(box).branch, row(box).project], ["Taxes", "fix-tax", "tax"]);
  for (const name of ["fix-tax", "tax", "project"]) assert.equal(box.json(["show", name]).session, agent.id);
  agent.send("PermissionRequest", started(agent, "mkdir a"));
  agent.start("resume");
  assert.equal(row(box).state, "done");
});

Deno.test("a request to edit is a diff, and a live agent ranks above a finished run", () => {
  using box = new Sandbox();
  initNodeProject(box);
  const run = working(box, { id: "run", attended: false });
  run.write("src/sum.js");
  run.stop("Done.");
  const agent = working(box);
  agent.stop("Shall I go on?");
  assert.deepEqual(box.json(["board"]).map(({ session }) => session), [agent.id, "run"]);
  agent.prompt("yes");
  const input = { file_path: box.path("src/sum.js"), old_string: "a\nb\nc", new_string: "a\nB\nc" };
  agent.send("PermissionRequest", agent.call("Edit", input));
  const [{ title, detail }] = box.json(["inbox"]);
  assert.deepEqual([title, detail], ["Allow Edit: src/sum.js", "@@\n a\n-b\n+B\n c"]);
});
