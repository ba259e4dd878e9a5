// Random turns of file operations: undo and redo give back each tree, and the patch leads from one to the other.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { dirname } from "node:path";
import * as fc from "fast-check";
import { Agent } from "../support/agent.ts";
import { isWindows } from "../support/sandbox.ts";
import { lines, runScript, takeBack, treeOf, ungatedSandbox } from "../support/undo.ts";

/** Some are the folders of others, so files and folders take each other's place. */
const name = fc.constantFrom("a.txt", "b c.txt", "d", "d/e.txt", "d/f", "d/f/é.txt", 'q"t', "-x", ".env");
const line = fc.constantFrom("one\n", "two\n", "one\n", "\n", "crlf\r\n", "-- a\n", "no end", "ü\n");
const text = fc.array(line, { maxLength: 8 }).map((parts) => parts.join(""));
const content = fc.oneof({ weight: 6, arbitrary: text }, text.map((rest) => `\0${rest}`));
const operation = fc.record({
  kind: fc.constantFrom("write", "write", "edit tool", "append", "remove", "rename", "chmod", "link", "commit"),
  name,
  other: name,
  content,
});
const operations = (minLength) => fc.array(operation, { minLength, maxLength: 8, size: "max" });

function perform(box, { kind, name, other, content }, agent) {
  const statOf = (one) => Object.hasOwn(treeOf(box.project), one) ? fs.lstatSync(box.path(one)) : undefined;
  const clear = (one) => {
    for (let dir = dirname(one); dir !== "."; dir = dirname(dir)) if (statOf(dir)) fs.rmSync(box.path(dir));
    fs.mkdirSync(dirname(box.path(one)), { recursive: true });
    fs.rmSync(box.path(one), { recursive: true, force: true });
    return box.path(one);
  };
  const isFile = statOf(name)?.isFile();
  if (kind === "edit tool" && agent && (isFile || !name.startsWith("d") && !statOf(name))) {
    return agent.write(name, content);
  }
  const effect = () => {
    if (kind === "remove") clear(name);
    else if (kind === "link") fs.symlinkSync(`missing ${other}`, clear(name));
    else if (kind === "chmod" && isFile) fs.chmodSync(box.path(name), statOf(name).mode ^ 0o111);
    else if (kind === "append" && isFile) fs.appendFileSync(box.path(name), content);
    else if (kind === "rename" && statOf(name)) {
      fs.renameSync(box.path(name), box.path("../moving"));
      fs.renameSync(box.path("../moving"), clear(other));
    } else if (kind === "commit" && fs.existsSync(box.path(".git"))) {
      box.git("add", "-A");
      box.git("commit", "-q", "--allow-empty", "-m", "More");
    } else fs.writeFileSync(isFile ? box.path(name) : clear(name), content);
  };
  return agent ? runScript(agent, effect) : effect();
}

function assertPatchLeads(box, patch, after) {
  const noted = Array.from(
    patch.matchAll(/^# (.*): (?:added|changed|deleted); (?:binary|.*never shown)/gm),
    (m) => m[1],
  );
  // A file that is only summed up may stand where the patch needs a folder.
  if (!patch.includes("diff --git") || noted.some((one) => one.startsWith("d"))) return;
  const copy = box.path("../copy");
  fs.rmSync(copy, { recursive: true, force: true });
  fs.cpSync(box.project, copy, { recursive: true, verbatimSymlinks: true, filter: (path) => !path.endsWith(".git") });
  box.git("-C", copy, "apply", "--whitespace=nowarn", box.write("../turn.patch", patch));
  const texts = (tree) => Object.entries(tree).filter(([one]) => !noted.includes(one)).sort();
  assert.deepEqual(texts(treeOf(copy)), texts(after));
}

function play({ inGit, committed, turns }) {
  using box = ungatedSandbox();
  for (const one of committed) perform(box, one);
  if (inGit) box.initRepo({ ".gitignore": ".env\n", "a.txt": lines() });
  const gitDir = () => inGit && treeOf(box.path(".git"));
  const agent = new Agent(box);
  for (const [index, { byUser, byAgent, staysUndone }] of turns.entries()) {
    for (const one of byUser) perform(box, one);
    const [before, turn] = [treeOf(box.project), ["--turn", String(index + 1)]];
    let git = gitDir();
    agent.prompt();
    for (const one of byAgent) perform(box, one, agent);
    if (byAgent.some(({ kind }) => kind === "commit")) git = gitDir();
    agent.stop("Done.");
    const after = treeOf(box.project);
    const patch = box.run(["diff", ...turn]).stdout;

    const { left, restored } = takeBack(box, "undo", ...turn);
    assert.deepEqual([left, treeOf(box.project)], [{}, before]);
    assertPatchLeads(box, patch, after);
    if (restored.length > 0 && !staysUndone) {
      assert.deepEqual([takeBack(box, "redo").left, treeOf(box.project)], [{}, after]);
    }
    assert.deepEqual(gitDir(), git);
  }
}

Deno.test(
  "random turns are undone, redone and shown exactly, and .git is untouched",
  { ignore: isWindows },
  async () => {
    const turn = fc.record({ byUser: operations(0), byAgent: operations(1), staysUndone: fc.boolean() });
    const session = fc.record({
      inGit: fc.constantFrom(true, true, false),
      committed: operations(4).map((all) => all.filter(({ name, other }) => name !== "a.txt" && other !== "a.txt")),
      turns: fc.array(turn, { minLength: 3, maxLength: 3 }),
    });
    await fc.assert(fc.property(session, play), {
      seed: 12,
      numRuns: 8,
      endOnFailure: true,
      includeErrorInReport: true,
    });
  },
);
