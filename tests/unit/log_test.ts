import assert from "node:assert/strict";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as fc from "fast-check";
import { appendLog } from "../../lib/store/log/append.ts";
import { ensureSigner, keyFile } from "../../lib/store/log/key.ts";
import { hashLine, signLine } from "../../lib/store/log/line.ts";
import { pruneLog } from "../../lib/store/log/prune.ts";
import { storedLines } from "../../lib/store/log/rows.ts";
import { verifyLines } from "../../lib/store/log/verify.ts";
import { recentInternalErrors } from "../../lib/store/internal_errors.ts";
import { memoryStore } from "../../lib/store/store.ts";

function newLog(count) {
  const dir = fs.mkdtempSync(join(tmpdir(), "handback-log-"));
  const store = memoryStore();
  let at = 0;
  const record = () => ({ at: ++at, kind: "run", host: "h", session: "s", cwd: "/p", summary: "é 😀", detail: {} });
  const log = {
    dir,
    store,
    add: (n) => store.transaction(() => appendLog(store, dir, Array.from({ length: n }, record))),
    prune: (before) => store.transaction(() => pruneLog(store, dir, before)),
    lines: () => [...storedLines(store)],
    key: () => ensureSigner(dir).publicKey,
    verify: (key = log.key()) => verifyLines(storedLines(store), key),
    [Symbol.dispose]() {
      store.close();
      fs.rmSync(dir, { recursive: true });
    },
  };
  log.add(count);
  return log;
}

Deno.test("any edit, removal, move, insertion or cut is found at its first line", async () => {
  for (const before of [0, 4]) {
    using log = newLog(12);
    using other = newLog(14);
    log.prune(before);
    const [lines, foreign] = [log.lines(), other.lines()];
    const text = lines.join("\n");
    const index = fc.nat(lines.length - 1);
    const offset = fc.nat(text.length - 1);
    const changes = fc.oneof(
      fc.tuple(offset, fc.nat(1), fc.string({ maxLength: 1 }))
        .map(([at, gone, put]) => (text.slice(0, at) + put + text.slice(at + gone)).split("\n")),
      fc.tuple(index, fc.integer({ min: 1, max: 13 })).map(([at, n]) => lines.toSpliced(at, n)),
      fc.tuple(index, index).map(([from, to]) => lines.toSpliced(from, 1).toSpliced(to, 0, lines[from])),
      fc.tuple(fc.nat(lines.length), index).map(([at, copy]) => lines.toSpliced(at, 0, lines[copy])),
      fc.tuple(index, fc.nat(1)).map(([at, gone]) => lines.toSpliced(at + 1, gone, foreign[at + 1])),
      offset.map((at) => text.slice(0, at).split("\n")),
    );
    assert.equal(log.verify().ok, true);
    await fc.assert(
      fc.property(changes, fc.constantFrom(log.key(), undefined), (changed, key) => {
        fc.pre(changed.join("\n") !== text);
        const first = [...changed, undefined].findIndex((line, i) => line !== lines[i]);
        assert.equal(verifyLines(changed, key).problem?.line, first + 1);
      }),
      { seed: 3, numRuns: 500 },
    );
  }
});

Deno.test("an edit is found though the hashes after it were made to fit", () => {
  using log = newLog(600);
  const lines = log.lines();
  lines[299] = lines[299].replace('"run"', '"grant"');
  for (let i = 300; i < lines.length; i++) {
    lines[i] = lines[i].replace(/"prev":"\w+"/, `"prev":"${hashLine(lines[i - 1])}"`);
  }
  assert.equal(verifyLines(lines).problem.entry, 300);
  assert.equal(log.verify().entries, 600);
});

Deno.test("a tail or an anchor signed by someone else fails against the trusted key", () => {
  using log = newLog(5);
  using other = newLog(1);
  const signer = ensureSigner(other.dir);
  const lines = log.lines();
  const place = { at: 1, next: 3, prev: hashLine(lines[1]) };
  const cut = [...lines.slice(0, 2), signLine({ kind: "seal", ...place, anchor: "" }, signer)];
  assert.equal(verifyLines(cut, log.key()).problem.entry, 3);
  const beheaded = [signLine({ kind: "anchor", ...place, intact: true }, signer), ...lines.slice(2)];
  assert.equal(verifyLines(beheaded, log.key()).problem.line, 1);
  assert.equal(log.verify(other.key()).problem.entry, 1);
});

Deno.test("tampering with the store's tail is found, and later entries do not hide it", () => {
  for (
    const statements of [
      ["DELETE FROM log WHERE key > 3"],
      ["DELETE FROM log WHERE key > 3", "DELETE FROM log_marks"],
      ["DELETE FROM log WHERE key > 3", `UPDATE log_marks SET line = replace(line, '"next":6', '"next":4')`],
      ["UPDATE log SET line = replace(line, 'run', 'grant') WHERE key > 3"],
    ]
  ) {
    using log = newLog(5);
    for (const sql of statements) log.store.run(sql);
    assert.equal(log.verify().problem.entry, 4);
    log.add(2);
    assert.equal(log.verify().problem.entry, 4);
  }
});

Deno.test("a lost or damaged key is replaced, and the change is reported", () => {
  const flip = (text) => text.replace(/"d":"(.)/, (_, c) => `"d":"${c === "A" ? "B" : "A"}`);
  const harms = [
    fs.rmSync,
    (f) => fs.writeFileSync(f, ""),
    (f) => fs.writeFileSync(f, flip(fs.readFileSync(f, "utf8"))),
  ];
  for (const harm of harms) {
    using log = newLog(2);
    const old = log.key();
    harm(keyFile(log.dir));
    log.add(2);
    const { ok, keys } = log.verify();
    assert.deepEqual([ok, keys.map(({ entry, key }) => [entry, key])], [true, [[1, old], [3, log.key()]]]);
    assert.equal(log.verify(old).problem.entry, 3);
    assert.match(recentInternalErrors(log.dir, 0)[0].message, /new key from entry 3/);
    if (process.platform !== "win32") assert.equal(fs.statSync(keyFile(log.dir)).mode & 0o777, 0o600);
  }
});

Deno.test("a key that cannot be saved still signs", () => {
  using log = newLog(0);
  fs.mkdirSync(keyFile(log.dir));
  log.add(2);
  assert.equal(verifyLines(log.lines()).entries, 2);
});

Deno.test("a pruned log verifies and grows, even when nothing was left", () => {
  using log = newLog(2500);
  for (const [before, pruned] of [[1, 0], [1201, 1200], [9999, 2500]]) {
    log.prune(before);
    const result = log.verify();
    assert.deepEqual([result.ok, result.pruned, result.entries, result.prunedIntact], [
      true,
      pruned,
      2500 - pruned,
      true,
    ]);
  }
  log.add(1);
  assert.deepEqual([log.verify().ok, JSON.parse(log.lines()[1]).seq], [true, 2501]);
});

Deno.test("pruning remembers that what it dropped was damaged", () => {
  using log = newLog(6);
  log.store.run("DELETE FROM log WHERE key = 2");
  for (const before of [4, 6]) {
    log.prune(before);
    assert.deepEqual([log.verify().ok, log.verify().prunedIntact], [true, false]);
  }
});
