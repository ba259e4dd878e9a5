// Commands here are only reported to the hook. An `effect` does what the command would have done.
import assert from "node:assert/strict";
import { Agent, assertBlocked, assertEnds } from "../support/agent.ts";
import { initNodeProject } from "../support/project.ts";
import { Sandbox } from "../support/sandbox.ts";

function scenario(name, play) {
  Deno.test(name, () => {
    using box = new Sandbox();
    box.configure({ report: { mode: "off" }, tests: { mode: "block" } });
    initNodeProject(box);
    const agent = new Agent(box);
    agent.prompt();
    agent.write("src/sum.js");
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
