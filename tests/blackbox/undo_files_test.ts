// Every kind of file and of repo comes back right, or is listed with the reason.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { Agent } from "../support/agent.ts";
import { findProgram, isWindows, underDeno } from "../support/sandbox.ts";
import {
  assertRoundTrip,
  backdate,
  lines,
  runScript,
  scriptTurn,
  takeBack,
  tick,
  treeOf,
  ungatedSandbox,
} from "../support/undo.ts";

const posix = { ignore: isWindows };
const BINARY = Buffer.from([0x89, 0x50, 0, 0xff, 13, 10, 0xfe]);

for (const inGit of [true, false]) {
  const where = inGit ? "in a repo" : "without git";
  Deno.test(`new, deleted, renamed, binary and uncommitted files come back ${where}`, () => {
    using box = ungatedSandbox();
    const files = { ".gitignore": ".env\n", "a.txt": "a\n", "old/b.txt": "b", "logo.png": BINARY, "wip.txt": "1\n" };
    if (inGit) box.initRepo(files);
    else for (const [name, content] of Object.entries(files)) box.write(name, content);
    for (const name of [".env", "wip.txt", "näme with [space].txt"]) box.write(name, `mine in ${name}\n`);
    backdate(box.path("old"));
    tick();
    assertRoundTrip(new Agent(box), () => {
      for (const name of [".env", "wip.txt", "a.txt"]) box.write(name, "");
      fs.renameSync(box.path("old"), box.path("moved"));
      fs.rmSync(box.path("näme with [space].txt"));
      box.write("logo.png", Buffer.concat([BINARY, BINARY]));
      box.write("new/deep/c.txt", "c\n");
    });
    takeBack(box, "undo");
    assert.deepEqual(["new", "moved"].filter((name) => fs.existsSync(box.path(name))), []);
  });

  Deno.test(`modes, links, and files that became folders come back ${where}`, posix, () => {
    using box = ungatedSandbox();
    for (const name of ["run.sh", "plain", "was-file", "was-folder/in", "to-link"]) box.write(name, `${name}\n`);
    backdate(box.path("plain"));
    fs.chmodSync(box.path("run.sh"), 0o755);
    for (const name of ["link", "to-file"]) fs.symlinkSync("plain", box.path(name));
    if (inGit) box.initRepo();
    fs.chmodSync(box.write("private", "mine\n"), 0o600);
    assertRoundTrip(new Agent(box), () => {
      for (const name of ["run.sh", "link", "to-file", "to-link", "was-file", "was-folder", "private"]) {
        fs.rmSync(box.path(name), { recursive: true });
      }
      fs.chmodSync(box.path("plain"), 0o755);
      for (const name of ["link", "to-link"]) fs.symlinkSync("nowhere", box.path(name));
      for (const name of ["to-file", "was-file/in", "was-folder"]) box.write(name, "new\n");
    });
    takeBack(box, "undo");
    assert.equal(fs.statSync(box.path("private")).mode & 0o777, 0o600);
  });
}

const ENDINGS = {
  "autocrlf": (box) => box.write("../.gitconfig", `${box.read("../.gitconfig")}[core]\nautocrlf = true\n`),
  "text=auto": (box) => box.write(".gitattributes", "* text=auto\n"),
  "eol=crlf": (box) => box.write(".gitattributes", "*.txt text eol=crlf\n"),
};
for (const [setting, apply] of Object.entries(ENDINGS)) {
  Deno.test(`line endings come back as they were on disk, with ${setting}`, () => {
    using box = ungatedSandbox();
    apply(box);
    box.initRepo({ "crlf.txt": "a\r\nb\r\n", "lf.txt": "a\nb\n", "kept.txt": "c\r\n", "staged.txt": "d\r\n" });
    assertRoundTrip(new Agent(box), () => {
      box.write("crlf.txt", "x\r\n");
      fs.rmSync(box.path("lf.txt"));
      box.write("staged.txt", "y\r\n");
      box.git("add", "staged.txt");
    });
  });
}

for (const scope of ["--local", "--global"]) {
  Deno.test(`a file behind a ${scope} filter comes back as it was on disk`, posix, () => {
    using box = ungatedSandbox();
    box.initRepo();
    for (const way of ["clean", "smudge"]) {
      box.git("config", scope, `filter.turn.${way}`, `${findProgram("tr")} a-mn-z n-za-m`);
    }
    box.initRepo({ ".gitattributes": "*.sec filter=turn\n", "a.sec": "plain\n", "b.sec": "words\n" });
    assertRoundTrip(new Agent(box), () => (box.write("a.sec", "wrecked\n"), fs.rmSync(box.path("b.sec"))));
  });
}

Deno.test("hundreds of files come back from a turn that committed them", () => {
  using box = ungatedSandbox();
  const names = Array.from({ length: 250 }, (_, at) => `src/some/long/way/down/module${at}.txt`);
  box.initRepo({
    ".gitattributes": "* text=auto\n",
    ...Object.fromEntries(names.map((name) => [name, `${name}\r\n`])),
  });
  assertRoundTrip(new Agent(box), () => {
    for (const name of names) box.write(name, `${name}\r\nmore\r\n`);
    box.git("commit", "-qam", "More");
  });
});

Deno.test("a file that git is told to overlook comes back, in a SHA-256 repo", () => {
  using box = ungatedSandbox();
  box.git("init", "-q", "--object-format=sha256");
  box.initRepo({ "local.json": "{}\n", "a.txt": "a\n" });
  box.git("update-index", "--skip-worktree", "local.json");
  box.write("local.json", '{ "mine": true }\n');
  assertRoundTrip(new Agent(box), () => (box.write("local.json", ""), box.write("a.txt", "")));
});

Deno.test("files come back in a repo with no commit", () => {
  using box = ungatedSandbox();
  box.git("init", "-q");
  box.write("a.txt", "a\n");
  assertRoundTrip(new Agent(box), () => (box.write("a.txt", ""), box.write("b.txt", "b\n")));
});

Deno.test("a name that is no UTF-8 comes back", { ignore: process.platform !== "linux" || underDeno }, () => {
  using box = ungatedSandbox();
  box.initRepo();
  const shell = (line) => box.git("-c", `alias.do=!f="$(printf 'caf\\351')"; ${line}`, "do");
  shell('echo mine > "$f"');
  scriptTurn(new Agent(box), () => shell('rm "$f"'));
  assert.deepEqual(takeBack(box, "undo").left, {});
  assert.equal(shell('cat "$f"'), "mine\n");
});

function innerRepo(box, dir) {
  box.write(`${dir}/kept.txt`, "kept\n");
  for (const args of [["init", "-q"], ["add", "-A"], ["commit", "-qm", "Inner"]]) box.git("-C", dir, ...args);
}

Deno.test("files come back in a nested repo and a submodule, whose .git is not touched", () => {
  using box = ungatedSandbox();
  box.initRepo();
  innerRepo(box, "../origin");
  box.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", box.path("../origin"), "module");
  box.git("commit", "-qm", "Add a module");
  innerRepo(box, "inner");
  for (const dir of ["inner", "module"]) box.write(`${dir}/wip.txt`, "mine\n");
  const gitDirs = () => [".git", "inner/.git"].map((dir) => treeOf(box.path(dir)));
  const before = gitDirs();
  assertRoundTrip(new Agent(box), () => {
    for (const dir of ["inner", "module"]) (box.write(`${dir}/kept.txt`, ""), fs.rmSync(box.path(`${dir}/wip.txt`)));
  });
  assert.deepEqual(gitDirs(), before);
});

Deno.test("of a nested repo that was removed, the uncommitted files come back and the rest is named", () => {
  using box = ungatedSandbox();
  box.initRepo();
  innerRepo(box, "inner");
  box.write("inner/wip.txt", "mine\n");
  const told = scriptTurn(new Agent(box), () => fs.rmSync(box.path("inner"), { recursive: true }));
  assert.match(told, /deleted uncommitted work.*inner\/wip\.txt/);
  const { restored, left } = takeBack(box, "undo");
  assert.deepEqual([restored, box.read("inner/wip.txt")], [["inner/wip.txt"], "mine\n"]);
  assert.match(left["inner/.git"], /was a repo/);
});

const REPO_LOSSES = {
  "the project": (box) => (fs.rmSync(box.project, { recursive: true }), fs.mkdirSync(box.project)),
  ".git": (box) => fs.rmSync(box.path(".git"), { recursive: true }),
  "the history": (box) => (fs.rmSync(box.path(".git"), { recursive: true }), box.initRepo({ "new.txt": "new\n" })),
};
for (const [what, remove] of Object.entries(REPO_LOSSES)) {
  Deno.test(`uncommitted files come back after a script removed ${what} too`, () => {
    using box = ungatedSandbox();
    box.initRepo({ ".gitignore": ".env\n", "a.txt": "a\n", "clean.txt": "clean\n" });
    const names = [".env", "a.txt", "wip.txt"];
    for (const name of names) box.write(name, `mine in ${name}\n`);
    const told = scriptTurn(new Agent(box), () => {
      for (const name of names) box.write(name, "");
      remove(box);
    });
    assert.match(told, /uncommitted work in 3 files/);
    const { restored, left } = takeBack(box, "undo");
    assert.deepEqual([restored, names.map((name) => box.read(name))], [
      names,
      names.map((name) => `mine in ${name}\n`),
    ]);
    assert.match(left[".git"], /was a repo/);
  });
}

Deno.test("a committed file that is too big for git's pipe does not keep the others from coming back", () => {
  using box = ungatedSandbox();
  for (const [name, megabytes] of [["a.dat", 9], ["huge.dat", 70]]) {
    fs.truncateSync(box.write(name, name), megabytes << 20);
  }
  box.initRepo({ "b.txt": "b\n" });
  scriptTurn(new Agent(box), () => ["a.dat", "b.txt", "huge.dat"].forEach((name) => fs.rmSync(box.path(name))));
  const { restored, left } = takeBack(box, "undo");
  assert.deepEqual(restored, ["a.dat", "b.txt"]);
  assert.match(left["huge.dat"], /too big.*git restore/);
});

Deno.test("a folder that the turn made a repo keeps the files that it had", () => {
  using box = ungatedSandbox();
  box.initRepo();
  box.write("inner/wip.txt", "mine\n");
  scriptTurn(new Agent(box), () => {
    innerRepo(box, "inner");
    box.git("-C", "inner", "rm", "-q", "--cached", "wip.txt");
    box.git("-C", "inner", "commit", "-q", "--amend", "-m", "Without it");
    box.write("inner/wip.txt", "mine\n");
  });
  assert.match(takeBack(box, "undo").left.inner, /a new repo/);
  assert.equal(box.read("inner/wip.txt"), "mine\n");
});

Deno.test("a script's deletion is the agent's even when its edit tool then adds a file beside it", () => {
  using box = ungatedSandbox();
  box.initRepo();
  box.write("notes.txt", "mine\n");
  const [agent, before] = [new Agent(box), treeOf(box.project)];
  agent.prompt();
  runScript(agent, () => fs.rmSync(box.path("notes.txt")));
  agent.write("new.txt");
  assert.match(agent.stop("Done.").systemMessage, /deleted uncommitted work in 1 file: notes\.txt/);
  assert.deepEqual([takeBack(box, "undo").left, treeOf(box.project)], [{}, before]);
});

Deno.test("files come back in a linked worktree, whether the session began there or went there", () => {
  using box = ungatedSandbox();
  box.initRepo({ "a.txt": "a\n" });
  const tree = box.path("../feature");
  box.git("worktree", "add", "-q", tree);
  box.write("../feature/wip.txt", "mine\n");
  const before = treeOf(tree);
  const wreck = () => (box.write("../feature/a.txt", ""), box.write("../feature/wip.txt", ""));
  scriptTurn(new Agent(box, { id: "there", cwd: tree }), wreck);
  assert.deepEqual([takeBack(box, "undo", "feature").restored, treeOf(tree)], [["a.txt", "wip.txt"], before]);

  const visitor = new Agent(box, { id: "visitor" });
  visitor.prompt();
  visitor.shell("cd ../feature && node codemod.js", { effect: wreck });
  assert.match(visitor.stop("Done.").systemMessage, /emptied uncommitted work/);
  assert.deepEqual([takeBack(box, "undo", "visitor").left, treeOf(tree)], [{}, before]);
});

Deno.test("a turn that committed is undone in the files alone, and its commit is named", () => {
  using box = ungatedSandbox();
  box.initRepo({ "a.txt": lines(), "b.txt": "b\n" });
  box.write("a.txt", lines({ 1: "mine" }));
  const before = treeOf(box.project);
  const told = scriptTurn(new Agent(box), () => {
    box.write("a.txt", lines({ 1: "mine", 9: "the agent's" }));
    box.write("new.txt", "new\n");
    fs.rmSync(box.path("b.txt"));
    box.git("add", "-A");
    box.git("commit", "-qm", "Rework");
  });
  const gitDir = treeOf(box.path(".git"));
  assert.match(box.run(["undo", "--dry-run"]).stdout, /The commit \w{7} \(Rework\) stays/);
  const { commits, left } = takeBack(box, "undo");
  assert.deepEqual([told, left, commits.map(({ subject }) => subject)], ["", {}, ["Rework"]]);
  assert.deepEqual([treeOf(box.project), treeOf(box.path(".git"))], [before, gitDir]);
});

Deno.test("a file that only stopped or began being ignored is not deleted or called lost", () => {
  using box = ungatedSandbox();
  box.initRepo({ ".gitignore": "data/\n*.csv\n" });
  for (const name of ["data/x.txt", "y.csv", "notes.txt"]) box.write(name, "mine\n");
  const before = treeOf(box.project);
  assert.equal(scriptTurn(new Agent(box), () => box.write(".gitignore", "notes.txt\n")), "");
  const { restored, left } = takeBack(box, "undo");
  assert.deepEqual([restored, treeOf(box.project)], [[".gitignore"], before]);
  assert.deepEqual(Object.keys(left), ["data/x.txt", "y.csv"]);
});

Deno.test("a file that was too big to save is neither deleted nor written over", () => {
  using box = ungatedSandbox({ checkpoints: { maxFileMB: 1 } });
  box.initRepo({ "grows.txt": "small\n" });
  for (const [name, megabytes] of [["big.dat", 2], ["huge.dat", 20]]) {
    fs.truncateSync(box.write(name, "mine"), megabytes << 20);
  }
  const told = scriptTurn(new Agent(box), () => {
    for (const name of ["big.dat", "huge.dat"]) box.write(name, "");
    fs.truncateSync(box.path("grows.txt"), 2 << 20);
  });
  assert.match(told, /No checkpoint has big\.dat(?:,| and) huge\.dat/);
  const { restored, left } = takeBack(box, "undo");
  assert.deepEqual([restored, Object.keys(left)], [[], ["big.dat", "grows.txt", "huge.dat"]]);
  for (const why of Object.values(left)) assert.match(why, /too big/);
});

Deno.test("nothing is written or deleted through a link to outside the project", posix, () => {
  using box = ungatedSandbox();
  box.initRepo({ "src/a.txt": "a\n", "b.txt": "b\n" });
  scriptTurn(new Agent(box), () => ["src/a.txt", "src/new.txt", "b.txt"].forEach((name) => box.write(name, "x\n")));
  for (const name of ["a.txt", "new.txt", "b.txt"]) box.write(`../outside/${name}`, "x\n");
  const outside = treeOf(box.path("../outside"));
  for (const [name, target] of [["src", "../outside"], ["b.txt", "../outside/b.txt"]]) {
    fs.rmSync(box.path(name), { recursive: true });
    fs.symlinkSync(target, box.path(name));
  }
  const { restored, left } = takeBack(box, "undo");
  assert.deepEqual([restored, Object.keys(left), treeOf(box.path("../outside"))], [
    [],
    ["b.txt", "src/a.txt"],
    outside,
  ]);
});

Deno.test("nothing is written through a link that stands above a nested repo", posix, () => {
  using box = ungatedSandbox();
  box.initRepo();
  innerRepo(box, "libs/inner");
  scriptTurn(new Agent(box), () => box.write("libs/inner/kept.txt", "x\n"));
  fs.renameSync(box.path("libs"), box.path("../outside"));
  fs.symlinkSync("../outside", box.path("libs"));
  assert.deepEqual([takeBack(box, "undo").restored, box.read("../outside/inner/kept.txt")], [[], "x\n"]);
});

Deno.test("a saved file that is missing or damaged is named and skipped", () => {
  using box = ungatedSandbox();
  box.initRepo();
  const names = ["damaged.txt", "fine.txt", "missing.txt"];
  const [damaged, , missing] = names.map((name) =>
    join(box.state, "checkpoints", box.git("hash-object", box.write(name, `${name}\n`)).trim())
  );
  scriptTurn(new Agent(box), () => names.forEach((name) => box.write(name, "x\n")));
  fs.writeFileSync(damaged, "DAMAGED.txt\n");
  fs.rmSync(missing);
  const { restored, left } = takeBack(box, "undo");
  assert.deepEqual([restored, names.map((name) => box.read(name))], [["fine.txt"], ["x\n", "fine.txt\n", "x\n"]]);
  assert.match(left["damaged.txt"], /is damaged/);
  assert.match(left["missing.txt"], /is missing/);
});
