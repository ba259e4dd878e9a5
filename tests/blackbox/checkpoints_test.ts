// The notice of lost work, and what checkpoints keep on disk.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { Agent, GOOD_REPORT } from "../support/agent.ts";
import { isWindows } from "../support/sandbox.ts";
import { lines, rename, scriptTurn, takeBack, treeOf, ungatedSandbox } from "../support/undo.ts";

const MINE = lines({ 2: "const rate = taxRate(country);", 3: "return price * rate;" });
const saved = (box) => Object.values(treeOf(join(box.state, "checkpoints")));

function withUncommittedWork(box, names) {
  box.initRepo({ ".gitignore": ".env\n*.db\nbuild/\n", ...Object.fromEntries(names.map((name) => [name, lines()])) });
  for (const name of names) box.write(name, `${MINE}// in ${name}\n`);
}

Deno.test("lost work is told at the stop and in the inbox, with a command that brings back only that", () => {
  using box = ungatedSandbox();
  withUncommittedWork(box, ["emptied.js", "reverted.js", "replaced.js"]);
  box.write("notes", "my notes\n");
  box.write(".env", "KEY=hunter2\n");
  const before = treeOf(box.project);
  const agent = new Agent(box);
  const told = scriptTurn(agent, () => {
    box.write("emptied.js", "");
    box.write("reverted.js", lines());
    box.write("replaced.js", "generated\n");
    box.write(".env", "OTHER=\n");
    fs.rmSync(box.path("notes"));
    box.write("wanted.js", "wanted\n");
  });
  assert.match(told, /Turn 1 .* uncommitted work in 5 files/);
  assert.equal(scriptTurn(agent, () => {}), "");
  const [item, ...others] = box.json(["inbox"]);
  const command = /handback undo .*/.exec(told)[0];
  assert.deepEqual([item.detail.includes(command), others], [true, []]);
  assert.deepEqual(takeBack(box, ...command.split(" ").slice(1)).left, {});
  assert.deepEqual([treeOf(box.project), box.json(["inbox"])], [{ ...before, "wanted.js": "wanted\n" }, []]);
});

Deno.test("a loss is told once, at the stop that stands, even if one was sent back before", () => {
  using box = ungatedSandbox({ report: { mode: "block" } });
  withUncommittedWork(box, ["a.js"]);
  const agent = new Agent(box);
  agent.prompt();
  agent.write("a.js", "");
  assert.equal(agent.stop("Done.").decision, "block");
  assert.match(agent.stop(GOOD_REPORT).systemMessage, /emptied uncommitted work/);
  assert.equal(agent.stop(GOOD_REPORT).systemMessage, undefined);
});

Deno.test("work that an earlier turn only edited is still the user's when a later one destroys it", () => {
  using box = ungatedSandbox();
  withUncommittedWork(box, ["a.js"]);
  const agent = new Agent(box);
  assert.equal(scriptTurn(agent, () => box.write("a.js", `${box.read("a.js")}more\n`)), "");
  agent.prompt();
  agent.write("a.js", "generated\n");
  assert.match(agent.stop(GOOD_REPORT).systemMessage, /Turn 2 wrote over uncommitted work/);
});

Deno.test("ordinary edits, moves, commits and the agent's own files draw no notice", () => {
  using box = ungatedSandbox();
  withUncommittedWork(box, ["added.js", "renamed.js", "moved.js", "formatted.js", "edited.js", "stashed.js"]);
  box.write(".env", "KEY=1\nPORT=80\n");
  box.write("dev.db", "\0rows");
  box.write("run.log", "old\n");
  const agent = new Agent(box);
  const change = (name, from, to) => box.write(name, box.read(name).replaceAll(from, to));
  const told = [
    () => {
      change("added.js", "line 9", "line 9\nnew line");
      change("renamed.js", "taxRate", "rateOfTax");
      change("formatted.js", /^/gm, "  ");
      change(".env", "80", "8080");
      rename(box, "moved.js", "elsewhere.js");
      box.write("dev.db", "\0other rows");
      fs.rmSync(box.path("run.log"));
      for (const name of ["own.js", "own.db"]) box.write(name, `the agent's ${name}\n`);
    },
    () => ["own.js", "own.db"].forEach((name) => fs.rmSync(box.path(name))),
    () => box.git("stash", "push", "-q", "stashed.js"),
    () => (box.git("commit", "-qm", "Keep", "added.js"), fs.rmSync(box.path("added.js"))),
  ].map((effect) => scriptTurn(agent, effect));
  agent.prompt();
  agent.write("edited.js", lines({ 2: "something else" }));
  assert.deepEqual([...told, agent.stop(GOOD_REPORT), box.json(["inbox"])], ["", "", "", "", {}, []]);
});

Deno.test("a checkpoint that fails blocks nothing and is told, and the next one saves what it missed", () => {
  using box = ungatedSandbox();
  withUncommittedWork(box, ["a.js"]);
  const before = box.read("a.js");
  const obstacle = box.write(join(box.state, "checkpoints"), "");
  const agent = new Agent(box);
  agent.prompt();
  const { decision, systemMessage } = agent.stop(GOOD_REPORT);
  assert.equal(decision, undefined);
  assert.match(systemMessage, /A checkpoint failed/);
  assert.match(box.json(["doctor"]).checks.find(({ name }) => name === "checkpoints").detail, /is no folder/);
  fs.rmSync(obstacle);
  assert.doesNotMatch(scriptTurn(agent, () => box.write("a.js", "")), /failed/);
  assert.deepEqual([takeBack(box, "undo").left, box.read("a.js")], [{}, before]);
});

Deno.test("a checkpoint that fails at the prompt alone is told too", () => {
  using box = ungatedSandbox();
  withUncommittedWork(box, ["a.js"]);
  const obstacle = box.write(join(box.state, "checkpoints"), "");
  assert.match(scriptTurn(new Agent(box), () => fs.rmSync(obstacle)), /A checkpoint failed/);
});

Deno.test("contents are saved once and privately, without ignored folders, and doctor gives their size", () => {
  using box = ungatedSandbox();
  withUncommittedWork(box, []);
  const content = "x".repeat(1 << 20);
  for (const name of ["a.txt", "b.txt"]) box.write(name, content);
  box.write("build/local.db", "built\n");
  for (const id of ["first", "second"]) scriptTurn(new Agent(box, { id }), () => {});
  assert.deepEqual(saved(box).map(({ length }) => length), [content.length]);
  const dir = join(box.state, "checkpoints");
  for (const name of isWindows ? [] : [".", ...fs.readdirSync(dir)]) {
    assert.equal(fs.statSync(join(dir, name)).mode & 0o077, 0);
  }
  const { detail } = box.json(["doctor"]).checks.find(({ name }) => name === "checkpoints");
  assert.match(detail, /^1 saved file in .*: 1\.0 MB of 500 MB/);
});

Deno.test("past the cap the oldest contents go, and the last turn can still be undone", () => {
  using box = ungatedSandbox({ checkpoints: { maxStoreMB: 1 } });
  box.initRepo();
  box.write("mine.txt", "mine from the start\n");
  const agent = new Agent(box);
  for (const letter of "abcde") scriptTurn(agent, () => box.write("data.txt", letter.repeat(300_000)));
  scriptTurn(agent, () => (box.write("data.txt", "f".repeat(300_000)), box.write("mine.txt", "")));
  assert.ok(saved(box).join("").length <= 1 << 20);
  assert.deepEqual([takeBack(box, "undo").left, box.read("mine.txt")], [{}, "mine from the start\n"]);
  assert.match(takeBack(box, "undo", "--turn", "2").left["data.txt"], /dropped/);
});

Deno.test("a file whose saved copy has gone is saved again", () => {
  using box = ungatedSandbox();
  box.initRepo();
  box.write("mine.txt", "mine\n");
  const agent = new Agent(box);
  scriptTurn(agent, () => {});
  fs.rmSync(join(box.state, "checkpoints"), { recursive: true });
  scriptTurn(agent, () => box.write("mine.txt", ""));
  assert.deepEqual([takeBack(box, "undo").left, box.read("mine.txt")], [{}, "mine\n"]);
});

Deno.test("with checkpoints off nothing is saved, and undo has what git has", () => {
  using box = ungatedSandbox({ checkpoints: { enabled: false } });
  withUncommittedWork(box, ["a.js"]);
  const agent = new Agent(box);
  agent.prompt();
  for (const name of ["a.js", ".gitignore", "a.js"]) agent.write(name, "");
  agent.stop(GOOD_REPORT);
  assert.deepEqual(["checkpoints", "edits"].filter((name) => fs.existsSync(join(box.state, name))), []);
  const { restored, left } = takeBack(box, "undo");
  assert.deepEqual([restored, Object.keys(left)], [[".gitignore"], ["a.js"]]);
});

Deno.test("nothing of a home folder is saved", () => {
  using box = ungatedSandbox();
  box.write("../.env", "KEY=1\n");
  const agent = new Agent(box, { cwd: box.home });
  agent.prompt();
  for (const text of ["1\n", "2\n"]) agent.write("../notes.txt", text);
  agent.stop(GOOD_REPORT);
  assert.equal(fs.existsSync(join(box.state, "checkpoints")), false);
});
