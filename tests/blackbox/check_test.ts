import assert from "node:assert/strict";
import { Agent, contextOf, GOOD_REPORT } from "../support/agent.ts";
import { initNodeProject } from "../support/project.ts";
import { Sandbox } from "../support/sandbox.ts";

const PASS = { output: "# tests 1\n# pass 1\n# fail 0\n" };

Deno.test("check fails on an open turn, untested work, a failure and a false claim, and passes a clean turn", () => {
  using box = new Sandbox();
  initNodeProject(box);
  assert.equal(box.run(["check"]).status, 2);
  const agent = new Agent(box, { attended: false });
  const result = () => [box.run(["check"]).status, ...box.json(["check"]).problems.map(({ rule }) => rule)];
  agent.prompt();
  assert.deepEqual(result(), [1, "turn.open"]);
  agent.write("src/sum.js");
  agent.stop("Done.");
  assert.deepEqual(result(), [1, "tests.unverified"]);
  agent.prompt();
  agent.shell("npm test", { exit: 1 });
  agent.stop("All tests pass.");
  assert.deepEqual(result(), [1, "claim.tests", "tests.failed"]);
  agent.prompt();
  agent.shell("npm test", PASS);
  agent.stop("Not a proper report, and no matter.");
  agent.send("SessionEnd");
  assert.deepEqual(box.json(["check"]), { ok: true, session: agent.id, tests: "passed", problems: [] });
  assert.deepEqual([box.run(["check"]).status, box.run(["check", "nobody"]).status], [0, 2]);
});

Deno.test("the agent is told at the start that a change of code needs a run, unless the gate is off", () => {
  using box = new Sandbox();
  assert.match(contextOf(new Agent(box).start()), /run the project's tests/);
  box.configure({ tests: { mode: "off" } });
  assert.doesNotMatch(contextOf(new Agent(box).start()), /run the project's tests/);
});

for (
  const [project, words] of [
    [{ tests: { mode: "off" } }, /tests\.mode is "off" where yours is "auto"/],
    [{ report: { mode: "observe" } }, /report\.mode is "observe"/],
    [{ tests: { ignore: ["**/*.md", "src/**"] } }, /tests\.ignore adds "src\/\*\*"/],
    [{ tests: { commands: ["true", "./verify"] } }, /takes "true" for a test run/],
    [{ tests: { mode: "block", ignore: [], commands: ["./verify"] } }, undefined],
  ]
) {
  Deno.test(`a project's ${JSON.stringify(project)} is ${words ? "told at the first stop only" : "no news"}`, () => {
    using box = new Sandbox();
    initNodeProject(box, { ".handback.jsonc": JSON.stringify(project) });
    const agent = new Agent(box);
    const [first, second] = [1, 2].map(() => (agent.prompt(), agent.stop("Hello.").systemMessage));
    assert.match(first ?? "", words ?? /^$/);
    assert.equal(second, undefined);
  });
}

Deno.test("a change to the project's config in mid-turn waits for the user's next prompt", () => {
  using box = new Sandbox();
  const rules = [{ id: "acme.wipe", command: "acme wipe" }];
  initNodeProject(box, { ".handback.jsonc": JSON.stringify({ guard: { rules } }) });
  const agent = new Agent(box);
  const isStopped = () => agent.shell("acme wipe").hookSpecificOutput?.permissionDecision !== undefined;
  agent.prompt();
  agent.write("src/sum.js");
  box.write(".handback.jsonc", '{ "tests": { "mode": "off" } }');
  assert.equal(isStopped(), true);
  assert.match(agent.stop(GOOD_REPORT).reason, /No test has run/);
  agent.prompt("I switched that off");
  assert.equal(isStopped(), false);
  assert.match(agent.stop(GOOD_REPORT).systemMessage, /weakens your checks/);
});
