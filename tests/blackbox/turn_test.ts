// Commands here are only reported to the hook. None is ever run.
import assert from "node:assert/strict";
import { Agent, assertBlocked, assertEnds, codeIn, GOOD_REPORT } from "../support/agent.ts";
import { DirectAgent } from "../support/direct_agent.ts";
import { FAILING, initNodeProject } from "../support/project.ts";
import { Sandbox } from "../support/sandbox.ts";

const FINISHED = `${GOOD_REPORT}\n\n## 🏁 ALL FINISHED`;
const OWING = `${GOOD_REPORT}\n\n## ⏳ PENDING\n**you: add the mail key**\n\nIt goes in the dashboard.`;
const UNTESTED = /No test has run on src\/sum\.js/;
const DAY_MS = 24 * 3600 * 1000;

function scenario(name, play, { host = "claude", report = "off" } = {}) {
  Deno.test(name, async () => {
    using box = new Sandbox();
    box.configure({ report: { mode: report }, tests: { mode: "block" } });
    initNodeProject(box);
    const agent = new Agent(box, { host });
    agent.prompt("Change the sums");
    await play(agent, box);
  });
}

const stateOf = (box, id) => box.json(["board"]).find(({ session }) => session === id)?.state;

/** Starts a call, and has the host ask the user about it. That request carries no call id. */
function askFor(agent, tool, input) {
  const call = agent.call(tool, input);
  agent.send("PreToolUse", call);
  agent.send("PermissionRequest", { ...call, tool_use_id: undefined });
  return call;
}

for (const host of ["claude", "codex"]) {
  scenario(`${host}: a prompt typed in mid-turn leaves the earlier edit owing its tests`, (agent) => {
    agent.write("src/sum.js");
    agent.prompt("and update the readme");
    agent.write("README.md");
    assertBlocked(agent.stop("Done."), UNTESTED);
    assert.deepEqual(agent.show().changed, ["README.md", "src/sum.js"]);
    agent.shell("npm test");
    assertEnds(agent, "Done.", "passed");
  }, { host });

  scenario(`${host}: an interrupt and "continue" leave the edit owing its tests`, (agent) => {
    agent.write("src/sum.js");
    agent.send("Interrupt");
    agent.prompt("continue");
    assertBlocked(agent.stop("Done."), UNTESTED);
  }, { host });
}

scenario("a failed run still rules out ALL FINISHED after a prompt in mid-turn", (agent) => {
  agent.write("src/sum.js", FAILING);
  agent.shell("npm test", { exit: 1 });
  agent.prompt("and update the readme");
  agent.write("README.md");
  assertBlocked(agent.stop(FINISHED), /fail/);
  assert.deepEqual(agent.show().runs.map(({ outcome }) => outcome), ["failed"]);
}, { report: "block" });

scenario("a prompt typed while a call runs leaves what that call writes to the turn", (agent, box) => {
  const call = agent.call("Bash", { command: "node gen.js" });
  agent.send("PreToolUse", call);
  agent.prompt("and update the readme");
  box.write("src/sum.js", FAILING);
  agent.finish(call);
  assertBlocked(agent.stop("Done."), UNTESTED);
});

scenario("a prompt after a stop that was sent back, or after the host gave up, clears nothing", (agent) => {
  agent.write("src/sum.js");
  assertBlocked(agent.stop("Done."), UNTESTED);
  agent.prompt("go on");
  agent.send("StopFailure", { error: "overloaded" });
  agent.prompt("try again");
  assertBlocked(agent.stop("Done now."), UNTESTED);
});

scenario("the report that an action calls for is still due after a prompt in mid-turn", (agent) => {
  agent.shell("docker compose up -d");
  agent.prompt("thanks, and keep it short");
  assertBlocked(agent.stop("It is up."), /section/);
}, { report: "block" });

scenario("a prompt after a stop that stands starts a turn that owes nothing", (agent) => {
  agent.write("src/sum.js");
  assertEnds(agent, "Should sums round up or down?", "unverified");
  agent.prompt("First tell me what the readme says");
  assertEnds(agent, "It has one heading.", "unverified");
  assert.partialDeepStrictEqual(agent.show(), { prompt: "First tell me what the readme says", outcome: "clean" });
  assert.deepEqual(agent.show().changed, []);
});

for (const when of ["in mid-turn", "after the agent has stopped to ask for it"]) {
  scenario(`\`allow CODE\` typed ${when} keeps what the turn owes`, (agent) => {
    agent.write("src/sum.js");
    const code = codeIn(agent.write("../outside.md", "x"));
    if (when !== "in mid-turn") assertEnds(agent, "May I write the notes outside the project?", "unverified");
    agent.prompt(`allow ${code}`);
    assert.deepEqual(agent.write("../outside.md", "x"), {});
    assertBlocked(agent.stop("Done."), UNTESTED);
    assert.equal(agent.show().prompt, "Change the sums");
  }, { host: "codex" });
}

scenario("earlier turns are kept, with their answers, changes and runs", (agent, box) => {
  agent.write("src/sum.js");
  agent.shell("npm test");
  assertEnds(agent, "The sums are changed.", "passed");
  agent.prompt("Now the readme");
  agent.write("README.md");
  agent.prompt("and keep it short");
  agent.stop("The readme is changed.");
  agent.prompt("Thanks");
  const kept = [1, 2].map((number) => box.json(["show", agent.id, "--turn", String(number)]));
  assert.deepEqual(kept.map(({ prompt, answers, changed, runs }) => [prompt, answers, changed, runs.length]), [
    ["Change the sums", ["The sums are changed."], ["src/sum.js"], 1],
    ["Now the readme", ["The readme is changed."], ["README.md"], 0],
  ]);
});

scenario("the end of a read beside it does not end the wait for an edit", (agent, box) => {
  const read = agent.call("Read", { file_path: box.path("package.json") });
  agent.send("PreToolUse", read);
  const write = askFor(agent, "Write", { file_path: box.path("src/new.js"), content: "x" });
  agent.send("PostToolUse", { ...read, tool_response: {} });
  assert.equal(stateOf(box, agent.id), "needs-input");
  agent.send("PostToolUse", { ...write, tool_response: {} });
  assert.equal(stateOf(box, agent.id), "working");
});

scenario("an inbox item keeps its id while it is open, and shares it with no other", (agent, box) => {
  const ids = () => Object.fromEntries(box.json(["inbox"]).map(({ session, id }) => [session, id]));
  const deploy = askFor(agent, "Bash", { command: "make deploy" });
  const [twin, owing] = ["twin", "owing"].map((id) => new Agent(box, { id }));
  const stopped = new Agent(box, { id: "stopped", host: "codex" });
  for (const other of [twin, owing, stopped]) other.prompt();
  askFor(twin, "Bash", { command: "make deploy" });
  owing.stop(OWING);
  stopped.write("../outside.md");
  const first = ids();
  assert.deepEqual(Object.values(first).map((id) => typeof id), Array(4).fill("string"));
  assert.equal(new Set(Object.values(first)).size, 4);

  agent.send("Notification", { notification_type: "permission_prompt" });
  agent.shell("ls", { fields: { agent_id: "helper" } });
  owing.send("SessionEnd");
  stopped.shell("ls");
  assert.deepEqual(ids(), first);

  agent.finish(deploy);
  askFor(agent, "Bash", { command: "make deploy" });
  assert.ok(![undefined, first[agent.id]].includes(ids()[agent.id]), "the same question again is another item");
});

scenario("thirty subagents' test runs at once are all kept", (agent, box) => {
  agent.write("src/sum.js");
  const calls = Array.from(
    { length: 30 },
    (_, at) => agent.call("Bash", { command: `npx jest test/part${at}.test.js` }, { agent_id: `helper-${at}` }),
  );
  for (const call of calls) agent.send("PreToolUse", call);
  for (const [at, call] of calls.entries()) agent.finish(call, at === 0 ? 1 : 0);
  agent.stop("Done.");
  assert.deepEqual(
    agent.show().runs.map(({ command, outcome }) => [command, outcome]),
    calls.map(({ tool_input }, at) => [tool_input.command, at === 0 ? "failed" : "passed"]),
  );
  assert.equal(box.json(["log", "--limit", "100"]).filter(({ kind }) => kind === "run").length, 30);
});

scenario("events count in the order in which they came, whatever the clock said", async (_agent, box) => {
  const agent = new DirectAgent(box, "skewed");
  await agent.prompt();
  const call = agent.call("Bash", { command: "make deploy" });
  await agent.send("PreToolUse", call);
  await agent.send("PermissionRequest", { ...call, tool_use_id: undefined });
  agent.skewMs = -30_000;
  await agent.send("PostToolUse", { ...call, tool_response: { stdout: "" } });
  await agent.stop("Deployed.");
  assert.deepEqual([stateOf(box, agent.id), box.json(["inbox"])], ["done", []]);
});

scenario("one wrong date prunes neither the sessions nor the log", async (agent, box) => {
  agent.start();
  agent.write("src/sum.js");
  agent.shell("npm test");
  assertEnds(agent, "Done.", "passed");
  const log = box.json(["log"]);
  const early = new DirectAgent(box, "from-the-future");
  early.skewMs = 3650 * DAY_MS;
  await early.send("SessionStart", { source: "startup" });
  await early.prompt();
  await early.stop("Hello.");
  new Agent(box, { id: "on-time" }).start();
  assert.partialDeepStrictEqual(agent.show(), { tests: "passed", answers: ["Done."] });
  assert.deepEqual(box.json(["log"]).filter(({ session }) => session === agent.id), log);
  assert.equal(box.run(["log", "verify"]).status, 0);
});
