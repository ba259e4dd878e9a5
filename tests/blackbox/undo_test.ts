// The commands `undo` and `redo`, in a checkout that others change too.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { hasTmux, openTerminal } from "../hosts/rig/terminal.ts";
import { Agent, contextOf, GOOD_REPORT } from "../support/agent.ts";
import { FAILING, initNodeProject } from "../support/project.ts";
import { launcher, Sandbox } from "../support/sandbox.ts";
import { lines, runScript, scriptTurn, takeBack, tick, treeOf, ungatedSandbox } from "../support/undo.ts";

function assertRefused({ status, stderr }, code, words) {
  assert.match(stderr, words);
  assert.equal(status, code);
}

Deno.test("undo takes a turn or a path, previews, and needs --yes where it cannot ask", () => {
  using box = ungatedSandbox();
  box.initRepo({ "a.txt": lines(), "src/b.txt": "b\n" });
  assertRefused(box.run(["undo"]), 2, /No session has run/);
  const agent = new Agent(box);
  scriptTurn(agent, () => (box.write("a.txt", lines({ 1: "one" })), box.write("src/b.txt", "one\n")));
  scriptTurn(agent, () => (box.write("a.txt", lines({ 1: "one", 9: "two" })), box.write("c.txt", "two\n")));
  scriptTurn(agent, () => {});
  const after = treeOf(box.project);

  assert.match(box.run(["undo", "--dry-run"]).stdout, /turn 2 of claude session-1.*restore +a\.txt.*delete +c\.txt/s);
  const { plan: _plan, ...preview } = box.json(["undo", "--dry-run"]);
  const restored = ["a.txt", "c.txt"];
  assert.deepEqual(preview, { restored, skipped: [], commits: [], inferred: restored, kept: null });
  assertRefused(box.run(["undo"]), 2, /Add --yes/);
  assertRefused(box.run(["undo", "--turn", "9"]), 2, /turns 1 to 3/);
  assertRefused(box.run(["undo", "--yes", "--", "nope"]), 2, /Nothing at nope changed in turn 2/);
  assertRefused(box.run(["undo", "--", "a.txt", "--yes"]), 2, /Put --yes before the `--`/);
  assertRefused(box.run(["undo", "--turn", "1", "--to-green"]), 2, /only one/);
  assertRefused(box.run(["undo", "--to-green"]), 1, /No test run/);
  assertRefused(box.run(["redo", "--yes"]), 1, /nothing to redo/);
  assert.deepEqual(treeOf(box.project), after);

  const inSrc = box.run(["undo", "--turn", "1", "--yes", "--", "b.txt"], { cwd: box.path("src") });
  assert.match(inSrc.stdout, /Restored 1 file\./);
  assert.deepEqual(takeBack(box, "undo", "--turn", "1").restored, ["a.txt"]);
  assert.deepEqual([box.read("a.txt"), box.read("src/b.txt")], [lines({ 9: "two" }), "b\n"]);
  assert.match(box.run(["undo", "--turn", "1"]).stdout, /nothing left to take back/);
  assert.deepEqual([takeBack(box, "redo").restored, takeBack(box, "redo").restored], [["a.txt"], ["src/b.txt"]]);
  assert.deepEqual(treeOf(box.project), after);
  assert.equal(box.run(["log", "verify"]).status, 0);
});

Deno.test("a second undo does not take back what the user has made again since the first", () => {
  using box = ungatedSandbox();
  box.initRepo({ "a.txt": "a\na\nb\n" });
  scriptTurn(new Agent(box), () => box.write("a.txt", "a\nb\n"));
  box.write("a.txt", "a\nb\nmine\n");
  takeBack(box, "undo");
  assert.deepEqual([takeBack(box, "undo").restored, box.read("a.txt")], [[], "a\na\nb\nmine\n"]);
});

Deno.test("at a terminal undo asks, and refuses if a file changed while it waited", { ignore: !hasTmux }, async () => {
  using box = ungatedSandbox();
  box.initRepo({ "a.txt": "a\n", "b.txt": "b\n" });
  scriptTurn(new Agent(box), () => (box.write("a.txt", ""), box.write("b.txt", "")));
  const ask = async () => {
    const argv = ["sh", "-c", '"$@"; echo "exit $?"; read end', "sh", ...launcher, "undo"];
    const terminal = openTerminal(box, { argv, env: box.env, cwd: box.project });
    await terminal.waitFor(/restore +a\.txt.*Go on\?/s);
    return terminal;
  };
  await using declined = await ask();
  declined.keys("Enter");
  await declined.waitFor(/Nothing was changed.*exit 1/s);
  await using agreed = await ask();
  box.write("b.txt", "typed meanwhile\n");
  agreed.keys("y", "Enter");
  await agreed.waitFor(/no longer the one that was previewed.*exit 1/s);
  assert.deepEqual([box.read("a.txt"), box.read("b.txt")], ["", "typed meanwhile\n"]);
});

Deno.test("--to-green goes back across turns to the last passing run, after which the tests count as passed", () => {
  using box = new Sandbox();
  box.configure({ report: { mode: "off" }, tests: { mode: "observe" } });
  initNodeProject(box);
  const agent = new Agent(box);
  agent.prompt();
  agent.write("src/good.js", "good\n");
  agent.shell("npm test");
  const green = treeOf(box.project);
  agent.write("src/good.js", "worse\n");
  agent.stop(GOOD_REPORT);
  agent.prompt();
  runScript(agent, () => (box.write("src/sum.js", FAILING), box.write("src/bad.js", "bad\n")));
  agent.stop(GOOD_REPORT);
  assert.deepEqual(takeBack(box, "undo", "--to-green").restored, ["src/bad.js", "src/good.js", "src/sum.js"]);
  assert.deepEqual([treeOf(box.project), agent.show().tests], [green, "passed"]);
  // The first turn's file is taken back only as far as the run.
  assert.deepEqual(box.json(["history"]).map(({ undone }) => undone), [["src/bad.js", "src/sum.js"], []]);
});

Deno.test("undo refuses while the agent works, and tells it once at its next prompt", () => {
  using box = ungatedSandbox();
  box.initRepo({ "a.txt": "a\n" });
  const agent = new Agent(box);
  agent.prompt();
  agent.write("a.txt", "x\n");
  assertRefused(box.run(["undo", "--yes"]), 1, /still working/);
  assert.deepEqual([box.json(["undo", "--dry-run"]).restored, box.read("a.txt")], [["a.txt"], "x\n"]);
  agent.stop(GOOD_REPORT);
  takeBack(box, "undo");
  assert.match(contextOf(agent.prompt()), /The user undid your changes \(turn 1\) in: a\.txt/);
  assertRefused(box.run(["redo", "--yes"]), 1, /still working/);
  agent.stop(GOOD_REPORT);
  assert.deepEqual(agent.show().changed, []);
  assert.doesNotMatch(contextOf(agent.prompt()), /undid/);
  agent.stop(GOOD_REPORT);
  takeBack(box, "redo");
  assert.match(contextOf(agent.prompt()), /in place again: a\.txt/);
});

Deno.test("a turn that ended with no stop can be undone", () => {
  using box = ungatedSandbox();
  box.initRepo({ "a.txt": "a\n" });
  const agent = new Agent(box);
  agent.prompt();
  runScript(agent, () => box.write("a.txt", ""));
  agent.send("SessionEnd", { reason: "other" });
  assert.deepEqual([takeBack(box, "undo").restored, box.read("a.txt")], [["a.txt"], "a\n"]);
});

Deno.test("the guard stops an agent's undo and redo, and lets it read", () => {
  using box = ungatedSandbox();
  box.initRepo();
  const agent = new Agent(box);
  agent.prompt();
  const isStopped = (words) => agent.shell(`handback ${words}`).hookSpecificOutput?.permissionDecision !== undefined;
  assert.deepEqual(["undo --yes", "redo --yes", "diff", "history"].map(isStopped), [true, true, false, false]);
});

for (const order of [["first", "second"], ["second", "first"]]) {
  Deno.test(`undoing one agent leaves another's work and the user's, in one file too (${order[0]} stops first)`, () => {
    // The played Codex edits by adding a file anew, which the guard stops over uncommitted work.
    using box = ungatedSandbox({ guard: { mode: "observe" } });
    box.initRepo({ "shared.txt": lines(), "first.txt": "0\n", "second.txt": "0\n", "user.txt": "0\n" });
    const agents = { first: new Agent(box, { id: "first" }), second: new Agent(box, { id: "second", host: "codex" }) };
    const edits = {};
    const edited = (at, text) => lines(Object.assign(edits, { [at]: text }));
    for (const agent of Object.values(agents)) agent.prompt();
    box.write("shared.txt", edited(0, "user"));
    agents.first.write("shared.txt", edited(4, "first"));
    agents.second.write("shared.txt", edited(8, "second"));
    agents.first.write("shared.txt", edited(12, "first"));
    for (const [name, agent] of Object.entries(agents)) runScript(agent, () => box.write(`${name}.txt`, "1\n"));
    box.write("user.txt", "1\n");
    box.write("shared.txt", edited(16, "user"));
    for (const name of order) assert.equal(agents[name].stop(GOOD_REPORT).systemMessage, undefined);

    assert.doesNotMatch(box.run(["diff", "first"]).stdout, /^[-+](?:user|second)/m);
    const { restored, left } = takeBack(box, "undo", "first");
    const unclear = "it is not clear who changed it";
    assert.deepEqual([restored, left], [["first.txt", "shared.txt"], { "shared.txt": unclear, "user.txt": unclear }]);
    assert.deepEqual(treeOf(box.project), {
      "shared.txt": lines({ 0: "user", 8: "second", 16: "user" }),
      "first.txt": "0\n",
      "second.txt": "1\n",
      "user.txt": "1\n",
    });
    assert.deepEqual(takeBack(box, "undo", "second").restored, ["second.txt", "shared.txt"]);
    assert.equal(box.read("shared.txt"), lines({ 0: "user", 16: "user" }));
  });
}

Deno.test("an agent's edits are told apart from those of one that began or ended meanwhile", () => {
  using box = ungatedSandbox();
  box.initRepo({ "a.txt": lines() });
  const [first, second] = ["first", "second"].map((id) => new Agent(box, { id }));
  first.prompt();
  first.write("a.txt", lines({ 1: "first" }));
  second.prompt();
  second.write("a.txt", lines({ 1: "first", 5: "second" }));
  second.write("a.txt", lines({ 1: "first", 5: "second", 9: "second" }));
  second.stop(GOOD_REPORT);
  first.write("a.txt", lines({ 1: "first", 5: "second", 9: "second", 13: "first" }));
  first.stop(GOOD_REPORT);
  assert.deepEqual([takeBack(box, "undo", "first").left, box.read("a.txt")], [{}, lines({ 5: "second", 9: "second" })]);
});

Deno.test("a script's change to a file that another agent or the user has just changed is undone alone, or left", () => {
  using box = ungatedSandbox();
  box.initRepo({ "edited.txt": lines(), "scripted.txt": lines(), "typed.txt": lines() });
  const [first, second] = ["first", "second"].map((id) => new Agent(box, { id }));
  first.prompt();
  second.prompt();
  second.write("edited.txt", lines({ 1: "theirs" }));
  runScript(second, () => box.write("scripted.txt", lines({ 1: "theirs" })));
  second.stop(GOOD_REPORT);
  runScript(first, () => {
    for (const name of ["edited.txt", "scripted.txt"]) box.write(name, lines({ 1: "theirs", 9: "first" }));
  });
  first.stop(GOOD_REPORT);
  assert.deepEqual(takeBack(box, "undo", "first").restored, ["edited.txt", "scripted.txt"]);
  for (const name of ["edited.txt", "scripted.txt"]) assert.equal(box.read(name), lines({ 1: "theirs" }));
});

for (const stopsFirst of [0, 1]) {
  Deno.test(`a script's change is undone alone after another agent has edited the file (order ${stopsFirst})`, () => {
    using box = ungatedSandbox();
    box.initRepo({ "a.txt": lines() });
    const agents = ["first", "second"].map((id) => new Agent(box, { id }));
    for (const agent of agents) agent.prompt();
    runScript(agents[0], () => box.write("a.txt", lines({ 1: "first" })));
    agents[1].write("a.txt", lines({ 1: "first", 9: "second" }));
    for (const at of [stopsFirst, 1 - stopsFirst]) agents[at].stop(GOOD_REPORT);
    assert.deepEqual([takeBack(box, "undo", "first").left, box.read("a.txt")], [{}, lines({ 9: "second" })]);
  });
}

Deno.test("a file that one agent's command names and another's script rewrites is undone for each alone", () => {
  using box = ungatedSandbox();
  box.initRepo({ "a.txt": lines() });
  const [first, second] = ["first", "second"].map((id) => new Agent(box, { id }));
  for (const agent of [first, second]) agent.prompt();
  second.shell("sed -i s/1/second/ a.txt", { effect: () => box.write("a.txt", lines({ 1: "second" })) });
  tick();
  runScript(first, () => box.write("a.txt", lines({ 1: "second", 9: "first" })));
  for (const agent of [first, second]) agent.stop(GOOD_REPORT);
  assert.deepEqual([takeBack(box, "undo", "second").left, box.read("a.txt")], [{}, lines({ 9: "first" })]);
  assert.deepEqual([takeBack(box, "undo", "first").left, box.read("a.txt")], [{}, lines()]);
});

Deno.test("what has been changed since is merged, or left and listed", () => {
  using box = ungatedSandbox();
  box.initRepo({ "merges.txt": lines(), "conflicts.txt": lines(), "gone.txt": "0\n" });
  scriptTurn(new Agent(box), () => {
    for (const name of ["merges.txt", "conflicts.txt", "gone.txt", "new.txt"]) box.write(name, lines({ 3: "agent" }));
  });
  box.write("merges.txt", lines({ 3: "agent", 9: "user" }));
  for (const name of ["conflicts.txt", "new.txt"]) box.write(name, lines({ 3: "user" }));
  fs.rmSync(box.path("gone.txt"));
  const before = treeOf(box.project);
  assert.deepEqual(Object.keys(takeBack(box, "undo").left), ["conflicts.txt", "gone.txt", "new.txt"]);
  assert.deepEqual(treeOf(box.project), { ...before, "merges.txt": lines({ 9: "user" }) });
  box.write("merges.txt", lines({ 9: "user", 15: "later" }));
  takeBack(box, "redo");
  assert.equal(box.read("merges.txt"), lines({ 3: "agent", 9: "user", 15: "later" }));
});

Deno.test("an undo is not taken for the work of another agent whose command was running", () => {
  using box = ungatedSandbox();
  box.initRepo({ "a.txt": "a\n" });
  const [first, second] = ["first", "second"].map((id) => new Agent(box, { id }));
  scriptTurn(first, () => (box.write("a.txt", "x\n"), box.write("new.txt", "new work\n")));
  assert.equal(scriptTurn(second, () => takeBack(box, "undo", "first")), "");
  assert.deepEqual(second.show().changed, []);
});

Deno.test("undoing a command that discarded work gives back what the user typed during the turn", () => {
  using box = ungatedSandbox({ guard: { mode: "observe" } });
  box.initRepo({ "a.txt": "a\n" });
  const agent = new Agent(box);
  agent.prompt();
  box.write("a.txt", "typed during the turn\n");
  tick();
  agent.shell("git checkout .", { effect: () => box.write("a.txt", "a\n") });
  assert.match(agent.stop(GOOD_REPORT).systemMessage, /wrote over uncommitted work in 1 file: a\.txt/);
  assert.deepEqual([takeBack(box, "undo").left, box.read("a.txt")], [{}, "typed during the turn\n"]);
});

Deno.test("an undone turn is marked so, keeps the state that it ended in, and no longer owes its failed tests", () => {
  using box = new Sandbox();
  box.configure({ report: { mode: "off" }, tests: { mode: "observe" } });
  initNodeProject(box);
  const agent = new Agent(box);
  agent.prompt();
  agent.write("src/good.js", "good\n");
  agent.shell("npm test");
  agent.stop(GOOD_REPORT);
  agent.prompt();
  agent.write("src/sum.js", FAILING);
  agent.write("src/bad.js", "bad\n");
  agent.shell("npm test", { exit: 1 });
  agent.stop(GOOD_REPORT);
  const turns = () => box.json(["history"]).map(({ tests, undone }) => [tests, ...undone]);
  const row = () => box.json(["board"]).map(({ tests, headline, warnings }) => [tests, headline, warnings])[0];

  takeBack(box, "undo", "--", "src/bad.js");
  assert.match(box.run(["history"]).stdout, /2 files \(1 undone\)/);
  assert.deepEqual(row()[2], ["tests-failed"]);
  takeBack(box, "undo");
  assert.deepEqual(row(), ["passed", "Undone: The greeting is in place", []]);
  assert.deepEqual(turns(), [["failed", "src/bad.js", "src/sum.js"], ["passed"]]);
  assert.match(box.run(["show"]).stdout, /src\/sum\.js \(undone\)/);
  takeBack(box, "redo");
  assert.deepEqual([row()[1], agent.show().undone], ["The greeting is in place", ["src/bad.js"]]);
  takeBack(box, "undo");
  agent.prompt();
  assert.deepEqual(turns()[1], ["failed", "src/bad.js", "src/sum.js"]);
});

Deno.test("an interrupted turn owes no report for what the user undid, and owes one again after a redo", () => {
  using box = new Sandbox();
  box.initRepo();
  const agent = new Agent(box);
  const stopAfter = (...commands) => {
    agent.prompt();
    agent.write("a.txt");
    agent.send("StopFailure", { error: "rate_limit" });
    for (const command of commands) takeBack(box, command);
    agent.prompt("Forget that");
    return agent.stop("As you wish.").decision;
  };
  assert.deepEqual([stopAfter("undo"), stopAfter("undo", "redo")], [undefined, "block"]);
});
