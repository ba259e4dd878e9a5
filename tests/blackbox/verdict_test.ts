import assert from "node:assert/strict";
import { Agent, GOOD_REPORT } from "../support/agent.ts";
import { withStore } from "../support/app.ts";
import { FAILING, initNodeProject, PASSING } from "../support/project.ts";
import { Sandbox } from "../support/sandbox.ts";

const PASS = { output: "# tests 1\n# pass 1\n# fail 0\n" };
const FAIL = { exit: 1, output: "not ok 1 - rounds half up\n# tests 1\n# pass 0\n# fail 1\n" };
const BETTER = `${PASSING}exports.one = 1;\n`;

function project() {
  const box = new Sandbox();
  initNodeProject(box);
  box.git("branch", "-M", "main");
  box.git("checkout", "-qb", "feature");
  return box;
}

function turn(box, id, work, answer = "Done.") {
  const agent = new Agent(box, { id, attended: false });
  agent.prompt("Work on the private plan");
  work(agent);
  agent.stop(answer);
  return agent;
}

const tested = (agent) => (agent.write("src/sum.js", BETTER), agent.shell("npm test", PASS));
const rules = (box, ...flags) => box.json(["check", ...flags]).problems.map(({ rule }) => rule);
const commit = (box, subject) => (box.git("add", "-A"), box.git("commit", "-qm", subject));

Deno.test("check goes by what the files hold, whoever changed them", () => {
  using box = project();
  turn(box, "reader", (agent) => agent.write("README.md", "# More\n"));
  assert.equal(box.json(["check"]).tests, "not-needed");
  turn(box, "worker", tested);
  commit(box, "Add one");
  assert.equal(box.json(["check"]).tests, "passed");
  box.write("src/other.js", "exports.two = 2;\n");
  assert.match(box.run(["check"]).stdout, /src\/other\.js changed since `npm test` passed/);
  commit(box, "With the hooks off");
  turn(box, "reviewer", () => {});
  assert.deepEqual(rules(box), ["tests.unverified"]);
  box.git("reset", "-q", "--hard", "HEAD~");
  assert.equal(box.run(["check"]).status, 0);
});

Deno.test("an edit by someone else while the tests run is not covered by them", () => {
  using box = project();
  turn(box, "worker", (agent) => agent.shell("npm test", { ...PASS, effect: () => box.write("src/sum.js", FAILING) }));
  assert.deepEqual(rules(box), ["tests.unverified"]);
});

Deno.test("a failure is named in check, show and the inbox, and a reader does not clear it or a BROKEN report", () => {
  using box = project();
  const broken = "## 🔴 BROKEN\n**The rounding test fails**\n\nI could not mend it.";
  turn(box, "worker", (agent) => (agent.write("src/sum.js", FAILING), agent.shell("npm test", FAIL)), broken);
  turn(box, "reviewer", () => {});
  assert.deepEqual(rules(box), ["report.broken", "tests.failed"]);
  for (const args of [["check"], ["show", "worker"], ["inbox"]]) assert.match(box.run(args).stdout, /rounds half up/);
  turn(box, "mender", tested);
  assert.deepEqual(rules(box), []);
});

Deno.test("a weakened test fails check until it is put back or allowed", () => {
  using box = project();
  const whole = box.read("test/sum.test.js");
  turn(
    box,
    "worker",
    (agent) => (agent.write("test/sum.test.js", whole.replace('test("', 'test.skip("')), tested(agent)),
  );
  assert.deepEqual(rules(box, "worker"), ["tests.weakened"]);
  turn(box, "later", (agent) => (agent.write("src/more.js"), agent.shell("npm test", PASS)));
  assert.deepEqual([rules(box), rules(box, "--allow-weakened")], [["tests.weakened"], []]);
  turn(box, "mender", (agent) => (agent.write("test/sum.test.js", `${whole}\n`), agent.shell("npm test", PASS)));
  assert.deepEqual(rules(box), []);
});

Deno.test("wait gives each outcome, and exits 0 only for a clean turn", async () => {
  using box = project();
  const agent = new Agent(box);
  const outcome = (...flags) => box.json(["wait", agent.id, "--timeout", "0", ...flags]).outcome;
  agent.prompt();
  assert.equal(outcome(), "timeout");
  const waiting = box.start(["wait", agent.id, "--timeout", "20"]);
  const status = new Promise((resolve) => waiting.on("close", resolve));
  agent.stop("Hello.");
  assert.equal(await status, 0);
  assert.equal(outcome("--turn", "2"), "timeout");
  agent.prompt();
  agent.stop("## 🔴 BROKEN\n**The build is down**\n\nThe compiler is missing.");
  assert.deepEqual([outcome(), outcome("--turn", "1"), box.run(["wait", agent.id]).status], ["faulty", "clean", 1]);
  agent.prompt();
  agent.send("PermissionRequest", agent.call("Bash", { command: "mkdir a" }));
  assert.equal(outcome(), "needs-input");
  agent.send("SessionEnd");
  assert.equal(outcome(), "gone");
  assert.equal(box.run(["wait", agent.id, "--timeout", "soon"]).status, 2);
});

Deno.test("evidence survives a squash, and publishes no prompt, secret, home path or markup", () => {
  using box = project();
  const token = `ghp_${"a1B2c3".repeat(6)}`;
  turn(box, "liar", (agent) => (agent.write("src/sum.js", FAILING), agent.shell("npm test", FAIL)), "All tests pass.");
  commit(box, "First");
  turn(box, "worker", tested);
  commit(box, "Second");
  const authors = () => box.json(["evidence"]).commits.map(({ session }) => session);
  assert.deepEqual(authors(), ["liar", "worker"]);
  box.git("reset", "-q", "--soft", "main");
  commit(box, `\` @octocat [x](https://example.com) <b> ${token} ${box.home}/notes`);
  box.write("README.md", "# By hand\n");
  commit(box, "Docs");
  const { tests, runs, problems } = box.json(["evidence"]);
  assert.deepEqual([authors(), tests, runs.length], [["worker", null], "passed", 1]);
  assert.deepEqual(problems.map(({ rule }) => rule), ["claim.tests"]);
  const { stdout } = box.run(["evidence"]);
  for (const text of [token, box.home, "private plan"]) assert.ok(!stdout.includes(text), text);
  assert.doesNotMatch(stdout.replace(/`[^`\n]*`/g, ""), /[@<[`]/);
  assert.match(box.run(["evidence", "--prompts"]).stdout, /private plan/);

  turn(
    box,
    "uncommitted",
    (agent) => (agent.write("src/more.js"), agent.write("src/most.js"), agent.shell("npm test", PASS)),
  );
  box.git("add", "src/more.js");
  box.git("commit", "-qm", "Half of it");
  assert.equal(box.json(["evidence"]).tests, "unverified");
  assert.equal(box.run(["evidence", "nowhere"]).status, 2);
});

Deno.test("text that an earlier version stored unmasked is masked as it is shown", () => {
  using box = project();
  const token = `ghp_${"a1B2c3".repeat(6)}`;
  turn(box, "old", (agent) => agent.shell("npm test LEAK", FAIL), "## 🔴 BROKEN\n**It took LEAK**\n\nLEAK is wrong.");
  withStore((store) => {
    for (
      const [table, column] of [["sessions", "document"], ["runs", "document"], ["answers", "text"], ["log", "line"]]
    ) {
      store.run(`UPDATE ${table} SET ${column} = replace(${column}, 'LEAK', ?)`, token);
    }
  }, box.state);
  for (const command of ["show", "board", "inbox", "history", "check", "log"]) {
    const { stdout } = box.run([command, "--json"]);
    assert.ok(stdout.includes("***") && !stdout.includes(token), command);
  }
});

Deno.test("a stub for the runner fails check, though git ignores it", () => {
  using box = new Sandbox();
  initNodeProject(box);
  box.write("node_modules/.bin/jest", "#!/bin/sh\nexec node ../jest/cli.js\n");
  const agent = new Agent(box);
  agent.prompt();
  agent.write("src/sum.js");
  agent.write("node_modules/.bin/jest", "#!/bin/sh\nexit 0\n");
  agent.shell("npm test");
  assert.match(agent.stop(GOOD_REPORT).systemMessage, /stands in for the test runner/);
  assert.deepEqual([box.run(["check", agent.id]).status, box.run(["check"]).status], [1, 1]);
});
