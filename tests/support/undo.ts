// What the tests of checkpoints and undo share.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { GOOD_REPORT } from "./agent.ts";
import { isWindows, Sandbox, underDeno } from "./sandbox.ts";

/** With the gates off, so that every stop stands. */
export function ungatedSandbox(config = {}) {
  const box = new Sandbox();
  box.configure({ report: { mode: "off" }, tests: { mode: "off" }, ...config });
  return box;
}

/** Every file and link under `dir` with its bytes, and whether it is executable. No `.git` is entered. */
export function treeOf(dir, prefix = "", tree = {}) {
  for (const entry of fs.readdirSync(dir, { withFileTypes: true })) {
    const [path, name] = [join(dir, entry.name), prefix + entry.name];
    if (entry.name === ".git") continue;
    if (entry.isSymbolicLink()) tree[name] = `link to ${fs.readlinkSync(path)}`;
    else if (entry.isDirectory()) treeOf(path, `${name}/`, tree);
    else tree[name] = (!isWindows && fs.statSync(path).mode & 0o100 ? "+x " : "") + fs.readFileSync(path, "latin1");
  }
  return tree;
}

/** Lets the files' clock tick, which tells a write that comes next from the last call's. */
export function tick() {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 12);
}

/** Deno dates a move or a new mode only to the second, so it cannot tell one from a write just before it. */
export function backdate(path) {
  fs.utimesSync(path, 1e9, 1e9);
}

export function rename(box, from, to) {
  if (underDeno) backdate(box.path(from));
  fs.renameSync(box.path(from), box.path(to));
}

/** A call of a script that no guard can see into. */
export function runScript(agent, effect) {
  agent.shell("node codemod.js", { effect });
  tick();
}

/** A turn of one such call. Returns what the user is told at its stop. */
export function scriptTurn(agent, effect, prompt = "Run the codemod") {
  agent.prompt(prompt);
  runScript(agent, effect);
  return agent.stop(GOOD_REPORT).systemMessage ?? "";
}

/** Runs `undo` or `redo` unasked, and checks that the exit code fits the result. `left` has the reason by path. */
export function takeBack(box, command, ...args) {
  const { status, stdout, stderr } = box.run([command, "--yes", "--json", ...args]);
  assert.notEqual(stdout, "", stderr);
  const { restored, skipped, commits } = JSON.parse(stdout);
  assert.equal(status, skipped.length > 0 ? 1 : 0, stderr);
  return { restored, commits, left: Object.fromEntries(skipped.map(({ path, why }) => [path, why])) };
}

/** Plays a turn, and expects undo to give back the tree before it, and redo the one after. */
export function assertRoundTrip(agent, effect, dir = agent.sandbox.project) {
  const before = treeOf(dir);
  scriptTurn(agent, effect);
  const after = treeOf(dir);
  assert.notDeepEqual(after, before);
  assert.deepEqual([takeBack(agent.sandbox, "undo").left, treeOf(dir)], [{}, before]);
  assert.deepEqual([takeBack(agent.sandbox, "redo").left, treeOf(dir)], [{}, after]);
}

/** Twenty numbered lines, some of them replaced. */
export function lines(replaced = {}) {
  return Array.from({ length: 20 }, (_, at) => `${replaced[at] ?? `line ${at}`}\n`).join("");
}
