// The settings that make git quick in a large repo are used, and change nothing that a scan finds.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { Agent, GOOD_REPORT } from "../support/agent.ts";
import { hasMonitor } from "../support/git_monitor.ts";
import { initNodeProject } from "../support/project.ts";
import { isWindows, Sandbox } from "../support/sandbox.ts";
import { addFilesOutsideCone } from "../support/sparse_repo.ts";

const posix = { ignore: isWindows };

/** The files that a turn is found to have changed, when a script writes these. */
function changedBy(box, names) {
  const agent = new Agent(box, { id: crypto.randomUUID() });
  agent.prompt();
  agent.shell("node codemod.js", { effect: () => names.forEach((name) => box.write(name, crypto.randomUUID())) });
  agent.stop(`${GOOD_REPORT} The tests were not run.`, { stop_hook_active: true });
  return agent.show().changed;
}

/** Has git note each command, with the monitor that it was given. Returns a function that takes the notes. */
function noteCommands(box) {
  box.replaceGit(`echo "$1 $($GIT config core.fsmonitor)" >> '${box.path("../notes")}'\nexec $GIT "$@"`);
  box.write("../notes", "");
  return () => {
    const notes = box.read("../notes");
    box.write("../notes", "");
    return notes;
  };
}

Deno.test("git gets its built-in monitor only where that is on, and never a program", posix, () => {
  using box = new Sandbox();
  initNodeProject(box);
  fs.mkdirSync(box.path(".git/fsmonitor--daemon"));
  const trap = box.write("../trap.sh", `#!/bin/sh\n: > ${box.path("../sprung")}\n`);
  fs.chmodSync(trap, 0o755);
  const cases = [["yes", true, true], ["true", false, false], ["false", true, false], [trap, true, false]];
  for (const [setting, isBuiltIn, expected] of cases) {
    box.git("config", "core.fsmonitor", setting);
    const version = `[ $1 = version ] && echo '${isBuiltIn ? "feature: fsmonitor--daemon" : ""}' && exit`;
    // The note is enough: a real monitor would outlive the test.
    const status = `[ $1 = status ] && set -- -c core.fsmonitor=false "$@"`;
    box.replaceGit(
      `${version}\n[ $1 = status ] && $GIT config core.fsmonitor > '${box.path("../given")}'\n` +
        `${expected ? status : ""}\nexec $GIT "$@"`,
    );
    assert.deepEqual(changedBy(box, ["README.md"]), ["README.md"]);
    assert.deepEqual([box.read("../given"), fs.existsSync(box.path("../sprung"))], [`${expected}\n`, false], setting);
  }
});

Deno.test("with git's monitor and untracked cache on, every change is found", {
  ignore: isWindows || !hasMonitor(),
}, () => {
  using box = new Sandbox();
  initNodeProject(box);
  for (const key of ["core.fsmonitor", "core.untrackedCache"]) box.git("config", key, "true");
  const notes = noteCommands(box);
  try {
    for (const round of ["running", "stopped"]) {
      for (let i = 0; i < 2; i++) box.git("status");
      if (round === "stopped") box.git("fsmonitor--daemon", "stop");
      const index = fs.readFileSync(box.path(".git/index"));
      const names = ["README.md", `new/${round}.js`, "src/sum.js"];
      assert.deepEqual(changedBy(box, names), names);
      assert.match(notes(), /^status true$/m);
      assert.deepEqual(fs.readFileSync(box.path(".git/index")), index);
    }
  } finally {
    box.git("fsmonitor--daemon", "stop");
  }
});

const LAYOUTS = {
  "version 4": ["--index-version=4"],
  "a split index": ["--split-index"],
  "a split index of version 4, with caches": ["--index-version=4", "--split-index", "--untracked-cache"],
};

for (const [layout, flags] of Object.entries(LAYOUTS)) {
  Deno.test(`with ${layout}, git lists the index only when a file is hidden`, posix, () => {
    for (const mark of [undefined, "--assume-unchanged", "--skip-worktree"]) {
      using box = new Sandbox();
      // The number before the name that follows this one takes two bytes.
      initNodeProject(box, { [`lib/${"long".repeat(50)}.js`]: "" });
      box.git("config", "index.threads", "2");
      if (mark) box.git("update-index", mark, "src/sum.js");
      box.git("update-index", ...flags);
      const notes = noteCommands(box);
      assert.deepEqual(changedBy(box, ["src/sum.js"]), ["src/sum.js"]);
      assert.equal(notes().includes("ls-files"), mark !== undefined, mark);
    }
  });
}

Deno.test("a sparse index is never expanded, and a file outside its cone is still seen", posix, () => {
  using box = new Sandbox();
  initNodeProject(box);
  addFilesOutsideCone(box, box.project, 2);
  const trace = box.write("../trace", "");
  box.replaceGit(`GIT_TRACE2_EVENT='${trace}' exec $GIT "$@"`);
  assert.deepEqual(changedBy(box, ["src/sum.js"]), ["src/sum.js"]);
  assert.deepEqual([/ls-files/.test(box.read(trace)), /ensure_full_index/.test(box.read(trace))], [true, false]);
  assert.deepEqual(changedBy(box, ["others/part1/part7"]), ["others/part1/part7"]);
});

Deno.test("a git that ignores GIT_CONFIG_COUNT runs no program of the repo's either", posix, () => {
  using box = new Sandbox();
  initNodeProject(box);
  const trap = box.write("../trap.sh", `#!/bin/sh\n: > ${box.path("../sprung")}\n`);
  fs.chmodSync(trap, 0o755);
  box.git("config", "core.fsmonitor", trap);
  box.replaceGit('unset GIT_CONFIG_COUNT\nexec $GIT "$@"');
  assert.deepEqual([changedBy(box, ["README.md"]), fs.existsSync(box.path("../sprung"))], [["README.md"], false]);
});

Deno.test("Git LFS in a repo's own config runs, unless that config gives it an extension", posix, () => {
  using box = new Sandbox();
  initNodeProject(box);
  box.git("config", "filter.lfs.clean", "git-lfs clean -- %f");
  box.replaceGit(`[ $1 = status ] && $GIT config filter.lfs.clean > '${box.path("../given")}'\nexec $GIT "$@"`);
  const given = () => (changedBy(box, ["README.md"]), box.read("../given").trim());
  assert.equal(given(), "git-lfs clean -- %f");
  box.git("config", "lfs.extension.mine.clean", "my-program %f");
  assert.equal(given(), "");
});

Deno.test("a repo that keeps its refs in a table has its branch on the board", posix, () => {
  using box = new Sandbox();
  box.initRepo();
  new Agent(box).prompt();
  box.write(".git/HEAD", "ref: refs/heads/.invalid\n");
  // Only git 2.45 and later can make such a repo.
  box.replaceGit('[ "$*" = "branch --show-current" ] && echo tabled');
  assert.equal(box.json(["board"])[0].branch, "tabled");
});
