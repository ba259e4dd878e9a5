import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { isWindows, Sandbox } from "../support/sandbox.ts";

Deno.test("demo shows every part through the real hook, and leaves no state, file or notification", () => {
  using box = new Sandbox();
  const notified = join(box.dir, "notified");
  for (const name of ["notify-send", "osascript"]) {
    fs.writeFileSync(join(box.bin, name), `#!/bin/sh\n: > '${notified}'\n`, { mode: 0o755 });
  }
  const { status, stdout, stderr } = box.run(["demo"], { env: { TMPDIR: box.project, TEMP: box.project } });
  assert.equal(status, 0, stderr);
  const [, report, tests, guard, undo, board, inbox, log] = stdout.split(/\n\n\d\. /);
  assert.match(report, /cannot end yet[^]*the turn ends/);
  assert.match(tests, /cannot end yet[^]*48 passed[^]*the turn ends/);
  assert.match(guard, /Stopped, and nothing ran[^]*you +allow \w{4}[^]*lets it through/);
  assert.match(undo, /emptied[^]*draft\.md[^]*handback undo[^]*restore +posts\/draft\.md[^]*Restored 2 files/);
  assert.deepEqual(
    board.split("\n").slice(2).map((line) => line.split(/ +/).filter((_, i) => i !== 2).slice(0, 3).join(" ")),
    [
      "● needs-input api",
      "◆ done billing",
      "◆ done handbook",
      "! stale mobile",
      "✓ done blog",
      "✓ done shop",
      "▸ working search",
    ],
  );
  assert.match(board, /billing.*passed[^]*mobile.*failed/);
  assert.match(inbox, /permission[^]*decision[^]*pending/);
  assert.match(log, /\d+ entries/);
  assert.deepEqual([fs.existsSync(box.state), fs.existsSync(notified), fs.readdirSync(box.project)], [
    false,
    false,
    [],
  ]);
});

Deno.test({ name: "without git, demo says what it skips and plays the rest", ignore: isWindows }, () => {
  using box = new Sandbox();
  fs.rmSync(join(box.bin, "git"));
  const { status, stdout, stderr } = box.run(["demo"]);
  assert.equal(status, 0, stderr);
  assert.equal(stdout.match(/cannot end yet/g).length, 2);
  assert.match(stdout, /skipped: this scene needs git[^]*needs-input[^]*\d+ entries/);
});
