// An undo never costs a byte: what it displaces is kept, a move goes back whole, and it writes only what was agreed.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { defaultConfig } from "../../lib/config/config.ts";
import { prune } from "../../lib/store/prune.ts";
import { openStore } from "../../lib/store/store.ts";
import { Agent } from "../support/agent.ts";
import { findProgram, isWindows } from "../support/sandbox.ts";
import { lines, rename, runScript, scriptTurn, takeBack, tick, treeOf, ungatedSandbox } from "../support/undo.ts";

const posix = { ignore: isWindows };

Deno.test("what no edit tool wrote is kept by name, and redo works from there after pruning", () => {
  using box = ungatedSandbox();
  box.initRepo({ "a.txt": "a\n", "edited.txt": "e\n" });
  const agent = new Agent(box);
  agent.prompt();
  agent.write("edited.txt", "the agent's\n");
  tick();
  runScript(agent, () => (box.write("a.txt", ""), box.write("docs/essay.md", "saved meanwhile\n")));
  agent.stop("Done.");
  assert.match(box.run(["undo", "--dry-run"]).stdout, /a\.txt \(inferred\)\n.*essay\.md \(inferred\)\n.*edited\.txt\n/);
  const { inferred, kept } = box.json(["undo", "--yes"]);
  assert.deepEqual(inferred, ["a.txt", "docs/essay.md"]);
  assert.deepEqual(treeOf(kept), { "a.txt": "", "docs/essay.md": "saved meanwhile\n" });
  assert.match(box.run(["doctor"]).stdout, /2 files that undo displaced/);

  new Agent(box, { id: "later" }).prompt();
  const [store, year] = [openStore(box.state), 365 * 24 * 3600 * 1000];
  store.run("UPDATE sessions SET updated_at = updated_at + ? WHERE id = 'later'", year);
  store.transaction(() => prune(store, defaultConfig(), Date.now() + 2 * year));
  store.close();
  assert.match(box.run(["redo", "--dry-run"]).stdout, /empty +a\.txt\n +bring back +docs\/essay\.md/);
  const { stdout } = box.run(["redo", "--yes"]);
  assert.match(stdout, /leave +edited\.txt: its saved copy is missing/);
  assert.equal(box.read("docs/essay.md"), "saved meanwhile\n");
  assert.deepEqual(treeOf(/kept in (.+)/.exec(stdout)[1]), { "a.txt": "a\n" });
});

Deno.test("a file is not displaced when it cannot be kept", () => {
  using box = ungatedSandbox();
  box.initRepo();
  scriptTurn(new Agent(box), () => box.write("new.txt", "new\n"));
  fs.writeFileSync(join(box.state, "kept"), "");
  assert.match(takeBack(box, "undo").left["new.txt"], /could not be saved first/);
  assert.equal(box.read("new.txt"), "new\n");
});

Deno.test("renames in bulk go back, from one named half too, and with no checkpoint", () => {
  using box = ungatedSandbox();
  box.initRepo();
  const numbers = Array.from({ length: 30 }, (_, at) => at);
  for (const at of numbers) box.write(`n${at}.txt`, `note ${at % 10}\n`);
  const before = treeOf(box.project);
  scriptTurn(new Agent(box), () => numbers.forEach((at) => rename(box, `n${at}.txt`, `n${at}.md`)));
  fs.rmSync(join(box.state, "checkpoints"), { recursive: true });
  assert.deepEqual(takeBack(box, "undo", "--", "n0.md").restored, ["n0.md", "n0.txt"]);
  assert.deepEqual([takeBack(box, "undo").left, treeOf(box.project)], [{}, before]);
});

for (const [side, name] of [["new", "b.txt"], ["old", "a.txt"]]) {
  Deno.test(`a move with an edit stays whole when its ${side} path has been changed since`, () => {
    using box = ungatedSandbox();
    box.initRepo({ "a.txt": lines() });
    scriptTurn(new Agent(box), () => (fs.rmSync(box.path("a.txt")), box.write("b.txt", lines({ 1: "agent" }))));
    box.write(name, "mine\n");
    const before = treeOf(box.project);
    assert.deepEqual([Object.keys(takeBack(box, "undo").left).sort(), treeOf(box.project)], [
      ["a.txt", "b.txt"],
      before,
    ]);
  });
}

Deno.test("a move over another file stays whole when its old path is taken", () => {
  using box = ungatedSandbox();
  box.initRepo({ "a.txt": "a\n", "b.txt": "b\n" });
  scriptTurn(new Agent(box), () => rename(box, "a.txt", "b.txt"));
  box.write("a.txt", "mine\n");
  assert.deepEqual([takeBack(box, "undo").restored, box.read("b.txt")], [[], "a\n"]);
});

Deno.test("a file that came out of an ignored folder is never deleted", () => {
  using box = ungatedSandbox();
  box.initRepo({ ".gitignore": "data/\n" });
  box.write("data/a.csv", "only copy\n");
  tick();
  scriptTurn(new Agent(box), () => rename(box, "data", "datasets"));
  assert.match(takeBack(box, "undo").left["datasets/a.csv"], /only copy/);
  assert.equal(box.read("datasets/a.csv"), "only copy\n");
});

Deno.test("undo and redo refuse on another branch than the turn's", () => {
  using box = ungatedSandbox();
  box.initRepo({ "a.txt": "a\n" });
  box.git("switch", "-qc", "work");
  scriptTurn(new Agent(box), () => box.write("a.txt", "x\n"));
  for (const [command, content] of [["undo", "x\n"], ["redo", "a\n"]]) {
    box.git("switch", "-qC", "other");
    const { status, stderr } = box.run([command, "--yes"]);
    assert.match(stderr, /done on work.*now on other/);
    assert.deepEqual([status, box.read("a.txt")], [1, content]);
    box.git("switch", "-q", "work");
    assert.deepEqual(takeBack(box, command).restored, ["a.txt"]);
  }
});

Deno.test("what a global clean filter leaves out comes back", posix, () => {
  using box = ungatedSandbox();
  box.initRepo();
  box.git("config", "--global", "filter.nb.clean", `${findProgram("grep")} -v OUTPUT`);
  box.initRepo({ ".gitattributes": "*.ipynb filter=nb\n", "a.ipynb": "cell\nOUTPUT\n" });
  scriptTurn(new Agent(box), () => box.write("a.ipynb", "wrecked\n"));
  assert.deepEqual([takeBack(box, "undo").left, box.read("a.ipynb")], [{}, "cell\nOUTPUT\n"]);
});

Deno.test("a file whose mixed line endings git did not keep is listed", () => {
  using box = ungatedSandbox();
  box.initRepo({ ".gitattributes": "*.txt text\n", "a.txt": "a\r\nb\n" });
  scriptTurn(new Agent(box), () => box.write("a.txt", "x\n"));
  assert.match(takeBack(box, "undo").left["a.txt"], /line endings/);
});

Deno.test("a committed file keeps its mode when it was moved, or removed by name", posix, () => {
  using box = ungatedSandbox({ guard: { mode: "observe" } });
  box.initRepo({ "moved.txt": "m\n", "removed.txt": "r\n" });
  const names = ["moved.txt", "removed.txt"];
  for (const name of names) fs.chmodSync(box.path(name), 0o600);
  const agent = new Agent(box);
  agent.prompt();
  runScript(agent, () => rename(box, "moved.txt", "there.txt"));
  agent.shell("rm removed.txt", { effect: () => fs.rmSync(box.path("removed.txt")) });
  agent.stop("Done.");
  takeBack(box, "undo");
  assert.deepEqual(names.map((name) => fs.statSync(box.path(name)).mode & 0o777), [0o600, 0o600]);
});

Deno.test("an ignored file that an edit tool changed is shown and restored", () => {
  using box = ungatedSandbox();
  box.initRepo({ ".gitignore": "config.yml\n" });
  box.write("config.yml", "db: mine\n");
  const agent = new Agent(box);
  agent.prompt();
  agent.write("config.yml", "db: agent\n");
  agent.stop("Done.");
  assert.match(box.run(["diff"]).stdout, /^-db: mine\n\+db: agent$/m);
  assert.deepEqual([takeBack(box, "undo").restored, box.read("config.yml")], [["config.yml"], "db: mine\n"]);
});

Deno.test("a second undo names the earlier turn, and a plan that has changed is refused", () => {
  using box = ungatedSandbox();
  box.initRepo({ "a.txt": lines() });
  const agent = new Agent(box);
  scriptTurn(agent, () => box.write("b.txt", "b\n"));
  scriptTurn(agent, () => box.write("a.txt", lines({ 1: "agent" })));
  const { plan } = box.json(["undo", "--dry-run"]);
  box.write("a.txt", lines({ 1: "agent", 9: "user" }));
  assert.match(box.run(["undo", "--yes", "--plan", plan]).stderr, /no longer the one/);
  assert.deepEqual(takeBack(box, "undo", "--plan", box.json(["undo", "--dry-run"]).plan).restored, ["a.txt"]);
  assert.match(box.run(["undo", "--yes"]).stdout, /turn 1 are still in place.*--turn 1/);
  takeBack(box, "undo", "--turn", "1");
  assert.doesNotMatch(box.run(["undo", "--yes"]).stdout, /--turn/);
});
