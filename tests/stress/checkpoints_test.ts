// Whatever troubles a checkpoint, undo gives back the right bytes or says that it cannot.
import assert from "node:assert/strict";
import { once } from "node:events";
import * as fs from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { isTempFile } from "../../lib/base/atomic_write.ts";
import { readContent } from "../../lib/store/contents.ts";
import { Agent, GOOD_REPORT } from "../support/agent.ts";
import { canMount, ownDisk } from "../support/own_disk.ts";
import { lines, runScript, scriptTurn, takeBack, treeOf, ungatedSandbox } from "../support/undo.ts";

const NAMES = Array.from({ length: 150 }, (_, at) => `file${at}.txt`);
const fill = (box, mark) => NAMES.forEach((name) => box.write(name, lines({ 0: name, 1: mark })));

function startPrompt(agent) {
  const child = agent.sandbox.start(["hook", "claude"], { env: agent.env });
  child.stdin.on("error", () => {}).end(JSON.stringify(agent.payload("UserPromptSubmit", { prompt: "Go" })));
  return { child, end: Promise.all([text(child.stdout), once(child, "close")]) };
}

Deno.test("a checkpoint that is killed half-way spoils none that follows", async () => {
  using box = ungatedSandbox();
  box.initRepo();
  const agent = new Agent(box);
  const dir = join(box.state, "checkpoints");
  scriptTurn(agent, () => fill(box, "first"));
  let halfWay = 0;
  for (const count of [1, 20, 60, 120, 200]) {
    fill(box, `the user's ${count}`);
    const [before, saved] = [treeOf(box.project), fs.readdirSync(dir).length];
    let events = 0;
    const watcher = fs.watch(dir, () => ++events >= count && child.kill("SIGKILL"));
    const { child, end } = startPrompt(agent);
    await end;
    watcher.close();
    const added = fs.readdirSync(dir).length - saved;
    if (added > 0 && added < NAMES.length) halfWay++;
    scriptTurn(agent, () => fill(box, `the agent's ${count}`));
    assert.deepEqual([takeBack(box, "undo").left, treeOf(box.project)], [{}, before], `killed at ${count}`);
  }
  assert.ok(halfWay > 0, "Some must be killed half-way.");
  const damaged = fs.readdirSync(dir).filter((id) => !isTempFile(id) && readContent(box.state, id) === "damaged");
  assert.deepEqual(damaged, []);
});

Deno.test("eight agents that save the same files at once can each be undone", async () => {
  using box = ungatedSandbox();
  box.initRepo();
  fill(box, "the user's");
  const before = treeOf(box.project);
  const agents = Array.from({ length: 8 }, (_, n) => new Agent(box, { id: `agent-${n}` }));
  await Promise.all(agents.map((agent) => startPrompt(agent).end));
  for (const [n, agent] of agents.entries()) runScript(agent, () => box.write(NAMES[n], "wrecked\n"));
  for (const agent of agents) agent.stop(GOOD_REPORT);
  for (const [n, { id }] of agents.entries()) {
    assert.partialDeepStrictEqual(takeBack(box, "undo", id), { restored: [NAMES[n]], left: {} });
  }
  assert.deepEqual(treeOf(box.project), before);
});

Deno.test("a checkpoint that fills the disk is told, and undo makes up nothing", { ignore: !canMount }, async () => {
  using box = ungatedSandbox();
  box.initRepo();
  await using disk = await ownDisk(box, join(box.state, "checkpoints"));
  const names = NAMES.slice(0, 12);
  const big = (name) => `${name}\n`.repeat(30_000);
  for (const name of names) box.write(name, big(name));
  const agent = new Agent(box);
  assert.match(scriptTurn(agent, () => names.forEach((name) => box.write(name, ""))), /A checkpoint failed/);
  disk.inside(["mount", "-o", "remount,size=20m", join(box.state, "checkpoints")]);
  const { restored, left } = takeBack(box, "undo");
  assert.deepEqual([...restored, ...Object.keys(left)].sort(), names.toSorted());
  assert.ok(restored.length > 0 && restored.length < names.length, `restored: ${restored}`);
  for (const name of names) assert.ok(box.read(name) === (restored.includes(name) ? big(name) : ""), name);
});
