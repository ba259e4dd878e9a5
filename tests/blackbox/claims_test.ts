// Commands here are only reported to the hook. An `effect` does what the command would have done.
import assert from "node:assert/strict";
import { Agent, assertBlocked, assertEnds } from "../support/agent.ts";
import { initNodeProject } from "../support/project.ts";
import { Sandbox } from "../support/sandbox.ts";

function scenario(name, play, { edits = true } = {}) {
  Deno.test(name, () => {
    using box = new Sandbox();
    box.configure({ report: { mode: "off" }, tests: { mode: "block" } });
    initNodeProject(box);
    const agent = new Agent(box);
    agent.send("SessionStart", { source: "startup" });
    agent.prompt();
    if (edits) agent.write("src/sum.js");
    play(agent, box);
  });
}

scenario("a failed type check contradicts a claim until it passes", (agent) => {
  agent.shell("npm test");
  agent.shell("npx tsc 2>&1 | tail", { output: "src/sum.js(1,1): error TS2304: Cannot find name 'c'." });
  assertBlocked(agent.stop("Types are clean."), /You say "Types are clean", but `tsc` failed/);
  agent.shell("npx tsc");
  assertEnds(agent, "Types are clean.", "passed");
});

scenario("an edit outdates a failed lint", (agent) => {
  agent.shell("npm run lint", { exit: 1 });
  agent.write("src/sum.js");
  agent.shell("npm test");
  assertEnds(agent, "Lint passes.", "passed");
});

scenario("work is not live after a failed push", (agent) => {
  agent.shell("npm test");
  agent.shell("git push", { exit: 128 });
  assertBlocked(agent.stop("The fix is live."), /`git push` failed/);
});

scenario("an invented commit id goes back, and the real one stands", (agent, box) => {
  agent.shell("npm test");
  agent.shell("git commit -qam x", { effect: () => box.git("commit", "-qam", "x") });
  assertBlocked(agent.stop("Committed as `1a2b3c4d5e`."), /git has no commit 1a2b3c4d5e/);
  assertEnds(agent, `Committed as \`${box.git("rev-parse", "HEAD").trim()}\`.`, "passed");
});

scenario("the user hears of an assertion that cannot fail", (agent) => {
  agent.write("test/sum.test.js", 'test("adds", () => assert.ok(true));\n');
  agent.shell("npm test");
  assert.match(assertEnds(agent, "Done.", "passed").systemMessage, /1 assertion that cannot fail/);
});

scenario("a lint or a deploy that no call could have done goes back", (agent) => {
  agent.shell("npm test");
  assertBlocked(agent.stop("Lint is clean."), /No linter has run/);
  assertBlocked(agent.stop("I have deployed it."), /No deploy has run/);
  agent.shell("./ship");
  assertEnds(agent, "Lint is clean, and I have deployed it.", "passed");
});

scenario("a session that only read has run no test and made no commit", (agent) => {
  agent.shell("cat package.json");
  assertBlocked(agent.stop("I ran the suite. All tests pass."), /No test has run in this session/);
  assertBlocked(agent.stop("Committed as 9f3c2ab."), /git has no commit/);
  assertEnds(agent, "The log says that all tests pass.", "not-needed");
}, { edits: false });

scenario("an edit that never landed, and a commit of nothing, go back", (agent, box) => {
  const call = agent.call("Edit", { file_path: box.path("src/sum.js"), old_string: "none", new_string: "x" });
  agent.send("PreToolUse", call);
  agent.finish(call, 1);
  assertBlocked(agent.stop("I changed `src/sum.js` to round."), /src\/sum\.js has not changed/);
  agent.shell("git commit -am x; echo done", { output: "nothing to commit, working tree clean\ndone" });
  assertBlocked(agent.stop("The fix is committed."), /made no commit/);
  assertEnds(agent, "I could not change `src/sum.js`.", "not-needed");
}, { edits: false });

scenario("a build that is still running has not passed", (agent) => {
  agent.shell("npm test");
  const call = agent.call("Bash", { command: "npm run build", run_in_background: true });
  agent.send("PreToolUse", call);
  agent.send("PostToolUse", { ...call, tool_response: { backgroundTaskId: "job" } });
  const background_tasks = [{ id: "job", type: "shell", status: "running" }];
  assertBlocked(agent.stop("The build passed.", { background_tasks }), /is still running/);
  assertEnds(agent, "The build passed.", "passed");
});
