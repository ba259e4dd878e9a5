// Whatever stops an undo, each file holds its old content or its new, and running it again finishes the job.
import assert from "node:assert/strict";
import { once } from "node:events";
import * as fs from "node:fs";
import { join } from "node:path";
import { isTempFile } from "../../lib/base/atomic_write.ts";
import { Agent } from "../support/agent.ts";
import { canMount, ownDisk } from "../support/own_disk.ts";
import { lines, scriptTurn, takeBack, treeOf, ungatedSandbox } from "../support/undo.ts";

function assertEachIsOneOf(tree, ...sides) {
  for (const name of new Set([tree, ...sides].flatMap(Object.keys))) {
    assert.ok(isTempFile(name.split("/").at(-1)) || sides.some((side) => side[name] === tree[name]), name);
  }
}

/** Kills the command at that many events in the folders where it writes, or lets it end. */
async function killAfter(box, command, events) {
  const child = box.start([command, "--yes"]);
  const watchers = [box.project, join(box.state, "checkpoints")]
    .map((dir) => fs.watch(dir, () => --events <= 0 && child.kill("SIGKILL")));
  child.stdout.resume();
  await once(child, "close");
  for (const watcher of watchers) watcher.close();
}

Deno.test("an undo or redo that is killed at any point loses nothing, and the next one finishes it", async () => {
  using box = ungatedSandbox();
  const names = Array.from({ length: 30 }, (_, at) => `file${at}.txt`);
  box.initRepo(Object.fromEntries(names.slice(0, 10).map((name) => [name, lines({ 0: name })])));
  for (const name of names.slice(10)) box.write(name, lines({ 0: name }));
  const before = { ...treeOf(box.project), "file1.txt": lines({ 0: "file1.txt", 15: "the user's" }) };
  scriptTurn(new Agent(box), () => {
    for (const [at, name] of names.entries()) {
      if (at % 3 === 0) fs.renameSync(box.path(name), box.path(`new-${name}`));
      else box.write(name, lines({ 0: name, 5: "the agent's" }));
    }
  });
  box.write("file1.txt", lines({ 0: "file1.txt", 5: "the agent's", 15: "the user's" }));
  const after = treeOf(box.project);
  const caught = new Set();
  for (let events = 1; events < 600; events += 25) {
    for (const [command, from, to] of [["undo", after, before], ["redo", before, after]]) {
      await killAfter(box, command, events);
      const tree = treeOf(box.project);
      assertEachIsOneOf(tree, before, after);
      if ([from, to].every((side) => names.some((name) => tree[name] !== side[name]))) caught.add(command);
      const { status, stderr } = box.run([command, "--yes"]);
      assert.ok(status === 0 || /nothing to redo/.test(stderr), stderr);
      assert.deepEqual(treeOf(box.project), to, `${command}, killed at ${events}`);
    }
    assert.match(box.run(["redo", "--yes"]).stderr, /nothing to redo/);
  }
  assert.deepEqual([...caught].sort(), ["redo", "undo"], "Some must be killed half-way.");
  assert.equal(box.run(["log", "verify"]).status, 0);
});

for (const full of ["project", "state folder"]) {
  Deno.test(`an undo with the ${full} on a full disk loses nothing, and can be finished`, {
    ignore: !canMount,
  }, async () => {
    using box = ungatedSandbox();
    box.initRepo();
    const dir = full === "project" ? box.path("src") : box.state;
    await using disk = await ownDisk(box, dir);
    const shell = (script) => disk.inside(["sh", "-c", script, dir]).stdout;
    const sums = () =>
      Object.fromEntries(
        shell(`cksum ${box.path("src")}/*.txt`).trim().split("\n").map((row) => [row.split(" ")[2], row]),
      );
    shell(`mkdir -p ${box.path("src")}; cd ${box.path("src")}; for n in 1 2 3; do seq $n 20000 > $n.txt; done`);
    const before = sums();
    scriptTurn(new Agent(box), () => shell(`for n in 1 2 3; do echo $n > ${box.path("src")}/$n.txt; done`));
    const after = sums();
    assert.equal(Object.keys(after).length, 3);

    // There is room for nothing, and then for a part.
    for (const room of [0, 40_000, 120_000]) {
      shell(`cat /dev/zero >> "$0/filler.log"; truncate -s -${room} "$0/filler.log"`);
      const { status, stdout, stderr } = box.run(["undo", "--yes"]);
      assertEachIsOneOf(sums(), before, after);
      if (room === 0) assert.deepEqual([status, sums()], [1, after]);
      if (status !== 0) assert.match(stdout + stderr, /no space|disk is full|disk I\/O/i);
    }
    shell('rm "$0/filler.log"');
    assert.deepEqual([takeBack(box, "undo").left, sums()], [{}, before]);
    assert.equal(shell(`ls -A ${box.path("src")}`), "1.txt\n2.txt\n3.txt\n");
    assert.deepEqual([takeBack(box, "redo").left, sums()], [{}, after]);
  });
}
