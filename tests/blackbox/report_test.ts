import assert from "node:assert/strict";
import { Agent, contextOf, GOOD_REPORT } from "../support/agent.ts";
import { Sandbox } from "../support/sandbox.ts";

function changedTurn(box, options = {}) {
  const agent = new Agent(box, options);
  agent.prompt();
  agent.write("notes.md");
  return agent;
}

const card = (label) => ({
  questions: [{
    question: "Ship?",
    header: "Next",
    options: [{ label, description: "Goes live" }, { label: "Stop here", description: "Nothing" }],
  }],
});

Deno.test("the instructions come at the start and after compaction", () => {
  using box = new Sandbox();
  const agent = new Agent(box);
  assert.match(contextOf(agent.start()), /ALL FINISHED[^]*AskUserQuestion/);
  assert.match(contextOf(agent.start("compact")), /ALL FINISHED/);
  assert.doesNotMatch(contextOf(new Agent(box, { host: "codex", id: "c" }).start()), /AskUserQuestion/);
});

Deno.test("a bad report goes back once, and both answers are kept", () => {
  using box = new Sandbox();
  const agent = changedTurn(box);
  const { decision, reason } = agent.stop("## ✅ DONE\n- did it\n\n## 📋 QUEUED");
  assert.equal(decision, "block");
  assert.match(reason, /bullet[^]*QUEUED is empty[^]*whole answer/);
  assert.deepEqual(agent.stop(GOOD_REPORT), {});
  const { answers, changed } = agent.show();
  assert.deepEqual([answers.length, answers[1], changed], [2, GOOD_REPORT, ["notes.md"]]);
});

Deno.test("the cap holds through tool calls and wake-ups, and a typed prompt renews it", () => {
  using box = new Sandbox();
  const agent = changedTurn(box);
  assert.equal(agent.stop("One.").decision, "block");
  agent.prompt("<task-notification>\n</task-notification>");
  assert.equal(agent.stop("Two.").decision, "block");
  const released = agent.stop("Three.");
  assert.equal(released.decision, undefined);
  assert.match(released.systemMessage, /did not mend/);
  agent.prompt();
  agent.write("notes.md");
  assert.equal(agent.stop("Three.").decision, "block");
  assert.equal(agent.stop("Three.").decision, undefined, "the same text is never blocked twice");
});

Deno.test("a turn that only reads is left alone, unless it asks for a decision in prose", () => {
  using box = new Sandbox();
  const agent = new Agent(box);
  agent.prompt();
  agent.shell("git log --oneline | head -3");
  assert.deepEqual(agent.stop("It is in a.ts."), {});
  assert.match(agent.stop("## ❓ DECISION\n**Which?**\n\nA or B.").reason, /AskUserQuestion/);
});

Deno.test("a push makes a report due", () => {
  using box = new Sandbox();
  const agent = new Agent(box);
  agent.prompt();
  agent.shell("git push");
  assert.equal(agent.stop("OK.").decision, "block");
});

Deno.test("where a block could cost the answer, auto reminds at the next prompt", () => {
  for (const options of [{ attended: false }, { host: "codex" }]) {
    using box = new Sandbox();
    const agent = changedTurn(box, options);
    assert.deepEqual(agent.stop("Did it."), {});
    assert.match(contextOf(agent.prompt()), /reminder[^]*No section/);
    assert.doesNotMatch(contextOf(agent.prompt()), /reminder/);
  }
});

Deno.test("subagents' stops and unknown answers pass; a wait for a subagent carries the report over", () => {
  using box = new Sandbox();
  const agent = changedTurn(box);
  assert.deepEqual(agent.send("SubagentStop", { agent_id: "a", last_assistant_message: "ok" }), {});
  assert.deepEqual(agent.stop("Waiting.", { background_tasks: [{ type: "subagent", status: "running" }] }), {});
  agent.prompt("and?");
  const server = { id: "dev", type: "shell", status: "running", command: "npm run dev" };
  assert.equal(agent.stop("Ready.", { background_tasks: [server] }).decision, "block");
  assert.deepEqual(agent.stop(undefined), {});
});

Deno.test("a faulty card goes back once; an answered card ends the turn, with the text above it saved", () => {
  using box = new Sandbox();
  const agent = changedTurn(box);
  assert.equal(
    agent.send("PreToolUse", agent.call("AskUserQuestion", card("Ship"))).hookSpecificOutput.permissionDecision,
    "deny",
  );
  const call = agent.call("AskUserQuestion", card("Ship"));
  assert.equal(agent.send("PreToolUse", call).hookSpecificOutput?.permissionDecision, undefined);
  for (const block of [{ type: "text", text: GOOD_REPORT }, { type: "tool_use", id: call.tool_use_id }]) {
    agent.log({ type: "assistant", message: { id: "m1", content: [block] } });
  }
  assert.match(contextOf(agent.send("PostToolUse", call)), /Do not ask again/);
  assert.deepEqual(agent.stop("Stopping here."), {});
  const { answers, findings } = agent.show();
  assert.deepEqual([answers, findings], [[GOOD_REPORT, "Stopping here."], []]);
});

Deno.test("a change after an answered card makes the report due again", () => {
  using box = new Sandbox();
  const agent = changedTurn(box);
  const call = agent.call("AskUserQuestion", card("Ship (Recommended)"));
  agent.send("PreToolUse", call);
  agent.send("PostToolUse", call);
  agent.write("more.md");
  assert.equal(agent.stop("Shipped.").decision, "block");
});

Deno.test("card: always asks for next steps, and HANDBACK_DISABLE turns the gate off", () => {
  using box = new Sandbox();
  box.configure({ report: { card: "always" } });
  assert.match(changedTurn(box).stop(GOOD_REPORT).reason, /next steps/);
  for (const id of ["1", "report"]) {
    assert.deepEqual(changedTurn(box, { id, env: { HANDBACK_DISABLE: id } }).stop("x"), {});
  }
});
