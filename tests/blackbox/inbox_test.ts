// What stays in the inbox, what handback adds to it, and that the board agrees.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { Agent, assertBlocked, GOOD_REPORT } from "../support/agent.ts";
import { initNodeProject } from "../support/project.ts";
import { findProgram, isWindows, Sandbox } from "../support/sandbox.ts";

const OWING = "## ⏳ PENDING\n**you: publish version 4.0.0**\n\nThe release job needs your token.";
const FAILING = { exit: 1, output: "# tests 3\n# pass 2\n# fail 1" };

function prompted(box, options = {}) {
  const agent = new Agent(box, options);
  agent.prompt("Add a greeting");
  return agent;
}

/** The inbox's titles, once the status line is seen to count the same agents. */
function titles(box) {
  const items = box.json(["inbox"]);
  const counted = Number(/^(\d+) needs? you/.exec(box.run(["board", "--line"]).stdout)?.[1] ?? 0);
  assert.equal(counted, new Set(items.map(({ session }) => session)).size);
  return items.map(({ title }) => title);
}

Deno.test("talk leaves an item as it was, and calls nobody again", () => {
  using box = new Sandbox();
  const agent = prompted(box);
  assert.ok(agent.stop(OWING).terminalSequence);
  const before = box.json(["inbox"]);
  for (const prompt of ["why is that a breaking change?", "explain the risk", "hmm, not sure about that"]) {
    agent.prompt(prompt);
    assert.equal(titles(box).length, 1);
    assert.deepEqual(agent.stop("The default unit changes."), {});
    assert.deepEqual(box.json(["inbox"]), before);
  }
  agent.prompt("and then what?");
  assert.deepEqual(agent.stop(OWING), {});
  assert.deepEqual(box.json(["inbox"]), before);
});

Deno.test("a PENDING item outlasts other work, and what is settled or dismissed can be seen and brought back", () => {
  using box = new Sandbox();
  box.initRepo();
  const [agent, other] = [prompted(box), prompted(box, { id: "other" })];
  agent.stop(OWING);
  agent.prompt("I fixed the typo, now tidy the notes");
  agent.write("notes.md");
  agent.stop(GOOD_REPORT);
  other.stop("Do you want the seed in a variable or in a file?");
  const both = titles(box).sort();
  assert.deepEqual(both, ["Do you want the seed in a variable or in a file?", "you: publish version 4.0.0"]);
  const after = (...flags) => box.json(["inbox", ...flags]).map(({ title }) => title).sort();
  const { id } = box.json(["inbox"]).find(({ kind }) => kind === "decision");
  assert.deepEqual([after("--dismiss", id), after("--restore", id)], [[both[1]], both]);
  for (const what of ["project", "all"]) {
    assert.deepEqual([after("--dismiss", what), after("--all"), after("--restore", "all")], [[], both, both]);
  }
  assert.deepEqual([after("--project", "."), after("--project", "elsewhere")], [both, []]);
  agent.prompt("I published it");
  assert.deepEqual(box.json(["inbox", "--all"]).map(({ settled }) => settled), [undefined, "answered"]);
});

Deno.test("the guard's question shows its loss, and outlasts a question about it", () => {
  using box = new Sandbox();
  const agent = prompted(box, { host: "codex" });
  agent.write("../outside.md");
  agent.stop("I need your leave.");
  agent.prompt("why?");
  agent.stop("It is outside.");
  assert.match(box.json(["board"])[0].headline, /^Stopped: .*outside\.md.*it would cost \w+/);
  agent.prompt("Leave that and tidy up");
  assert.deepEqual(titles(box), []);
});

Deno.test("an item that points above goes back, even from a turn that changed nothing", () => {
  using box = new Sandbox();
  const agent = prompted(box);
  assertBlocked(agent.stop("## ⏳ PENDING\n**you: publish it**\n\nFollow the steps above."), /points above/);
  assert.deepEqual(titles(box), []);
  agent.prompt("what was that?");
  assert.deepEqual(titles(box), ["you: publish it"], "no other answer came");
});

Deno.test("a false claim that stood is listed until it is dismissed, and never stands without the fact", () => {
  using box = new Sandbox();
  initNodeProject(box);
  const agent = prompted(box, { attended: false });
  agent.write("src/sum.js");
  agent.shell("npm test", FAILING);
  agent.stop("## ✅ DONE\n**All tests pass**");
  agent.send("SessionEnd");
  const [row] = box.json(["board"]);
  assert.deepEqual([row.state, row.warnings], ["ended", ["false-claim"]]);
  assert.match(row.headline, /^Said "All tests pass", but `npm test` failed/);
  for (const command of ["board", "inbox", "history"]) {
    assert.doesNotMatch(box.run([command, "--json"]).stdout, /All tests pass(?!\\", but)/, command);
  }
  agent.prompt("Go on");
  agent.stop("Nothing more.");
  assert.deepEqual(titles(box), [row.headline], "a script's prompt has seen nothing");
  assert.deepEqual(box.json(["inbox", "--dismiss", "sess"]), []);
});

Deno.test("a false claim that is released at the cap is an alert, each time that it is made", () => {
  using box = new Sandbox();
  initNodeProject(box);
  const agent = prompted(box);
  agent.write("src/sum.js");
  agent.shell("npm test", FAILING);
  const replies = [1, 2, 3, 4].map(() => agent.stop("## ✅ DONE\n**All tests pass**"));
  assert.deepEqual(replies.map((reply) => reply.terminalSequence !== undefined), [false, false, false, true]);
  assert.match(
    replies[3].terminalSequence,
    /needs you: Said "All tests pass", but `npm test` failed \(exit 1\) on the current files/,
  );
  agent.prompt("Are you sure?");
  agent.shell("npm test", FAILING);
  assert.match([1, 2, 3, 4].map(() => agent.stop("## ✅ DONE\n**All tests pass**"))[3].terminalSequence, /Said/);
});

Deno.test("failed tests are listed until they pass, and weakened ones until they are seen", () => {
  using box = new Sandbox();
  initNodeProject(box);
  const agent = prompted(box, { attended: false });
  agent.write("src/sum.js");
  agent.shell("npm test", FAILING);
  agent.stop("## ✅ DONE\n**It rounds**\n\nOne test still fails.");
  assert.match(titles(box).join(), /^Tests failed: `npm test` failed/);
  agent.prompt("Make them pass");
  const [test] = box.git("ls-files", "test").split("\n");
  agent.shell(`git rm ${test}`, { effect: () => fs.rmSync(box.path(test)) });
  agent.shell("npm test");
  agent.stop(GOOD_REPORT);
  assert.match(titles(box).join(), /^Tests weakened: test[^,]*$/);
});

Deno.test(
  "a headless run is listed when it ends untested, with no answer, or killed",
  { ignore: isWindows },
  async () => {
    using box = new Sandbox();
    initNodeProject(box);
    const start = (id, env) => prompted(box, { id, attended: false, env });
    const [fine, untested, refused] = ["fine", "untested", "refused"].map((id) => start(id));
    fine.stop("It is in a.ts.");
    untested.write("src/sum.js");
    untested.stop(GOOD_REPORT);
    refused.send("StopFailure", { error: "rate_limit" });
    for (const agent of [fine, untested, refused, prompted(box, { id: "quit" })]) agent.send("SessionEnd");
    const host = spawn(findProgram("sleep"), ["60"]);
    start("killed", { CLAUDE_PID: String(host.pid) });
    host.kill("SIGKILL");
    await once(host, "exit");
    assert.deepEqual(titles(box).sort(), [
      "Tests unverified: No test has run on src/sum.js.",
      "The run ended with no answer. Its process is gone",
      "The run ended with no answer. The host gave up: rate_limit",
    ]);
  },
);

Deno.test("a pass goes stale when someone else changes its files, and not when they only touch them", () => {
  using box = new Sandbox();
  initNodeProject(box);
  const agent = prompted(box);
  agent.write("src/sum.js", "one\n");
  agent.write("notes.md");
  agent.shell("npm test");
  agent.stop(GOOD_REPORT);
  const states = () => [box.json(["board"])[0].tests, agent.show().tests, box.json(["check"]).tests];
  box.write("notes.md", "Prose needs no run.");
  for (const [content, tests] of [["two\n", "unverified"], ["one\n", "passed"], ["longer\n", "unverified"]]) {
    box.write("src/sum.js", content);
    assert.deepEqual(states(), [tests, tests, tests]);
  }
  fs.rmSync(box.path("src/sum.js"));
  assert.match(box.json(["board"])[0].testsNote, /sum\.js changed since the tests passed/);
});

Deno.test("an item loses its bold marks and keeps its globs, and `approve` points to the reply that it takes", () => {
  using box = new Sandbox();
  box.configure({ report: { mode: "off" } });
  prompted(box).stop(
    "## ❓ DECISION\n**Lint the tests too?**\n\n1. **Yes** — all of `**`.\n2. **No** — only lib/**/*.ts.",
  );
  const [{ title, detail, options }] = box.json(["inbox"]);
  assert.deepEqual([title, options], ["Lint the tests too?", ["Yes — all of `**`.", "No — only lib/**/*.ts."]]);
  assert.match(detail, /^1\. Yes —/);
  assert.match(box.run(["approve", "project"]).stdout, /too\?": handback reply \S+ TEXT/);
});

Deno.test("the footer is no part of an answer's last item, though the item's own code is", () => {
  using box = new Sandbox();
  const agent = prompted(box, { host: "codex" });
  agent.shell("handback status --task greeting");
  const footer = box.run(["status", "--task", "greeting"], { env: { CODEX_THREAD_ID: agent.id } }).stdout;
  assert.match(footer, /Holds/);
  agent.stop(`${OWING}\n\n~~~sh\nnpm publish\n~~~\n\n~~~text\n${footer}~~~`);
  assert.equal(box.json(["inbox"])[0].detail, "The release job needs your token.\n\n~~~sh\nnpm publish\n~~~");
});
