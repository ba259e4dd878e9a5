import assert from "node:assert/strict";
import * as fs from "node:fs";
import { newSession } from "../../lib/model/session.ts";
import { journalFile } from "../../lib/base/paths.ts";
import { appendToJournal, takeFromJournal } from "../../lib/store/journal.ts";
import { migrations } from "../../lib/store/migrations.ts";
import { addSession, findSession } from "../../lib/store/sessions.ts";
import { openStore, storeFile } from "../../lib/store/store.ts";
import { linesFromEnd } from "../../lib/base/json_lines.ts";
import { isWindows, Sandbox } from "../support/sandbox.ts";

function closing(store, use) {
  try {
    return use(store);
  } finally {
    store.close();
  }
}

Deno.test("a migration keeps the data, a failed one changes nothing, and a newer store is refused", () => {
  using box = new Sandbox();
  closing(openStore(box.state), (store) => addSession(store, newSession("h", "s", "/p", 1)));
  assert.throws(
    () => openStore(box.state, { steps: [...migrations, { schema: "DELETE FROM sessions; NONSENSE" }] }),
    /syntax/,
  );
  closing(openStore(box.state, { steps: [...migrations, { schema: "CREATE TABLE later (a)" }] }), (store) => {
    assert.equal(findSession(store, "h", "s").root, "/p");
    assert.deepEqual(store.all("SELECT * FROM later"), []);
  });
  assert.throws(() => openStore(box.state), /upgrade handback/);
  if (!isWindows) assert.equal(fs.statSync(storeFile(box.state)).mode & 0o077, 0);
});

Deno.test("each line of the journal is taken once and in order, across rotations, rollbacks and damage", () => {
  using box = new Sandbox();
  const taken = [];
  let damaged = 0;
  closing(openStore(box.state), (store) => {
    const take = () => store.transaction(() => takeFromJournal(store));
    take();
    for (let at = 0; at < 3000; at++) {
      const occurrence = { at, event: { kind: "wait-over", name: "x".repeat(300) } };
      assert.ok(appendToJournal(box.state, { host: "h", session: "s", root: "/p", occurrence }));
      if (at === 1234) fs.appendFileSync(journalFile(box.state), '\n{"host":"h","cut');
      if (at % 70 === 0) assert.throws(() => store.transaction(() => (takeFromJournal(store), assert.fail())));
      if (at % 100 !== 99) continue;
      const unread = take();
      taken.push(...unread.lines.map(({ occurrence }) => occurrence.at));
      damaged += unread.damaged;
    }
  });
  assert.deepEqual([taken, damaged], [Array.from({ length: 3000 }, (_, at) => at), 1]);
  assert.ok(fs.statSync(`${journalFile(box.state)}.old`).size < 400_000);
});

Deno.test("the write-ahead log stays short, and loses nothing", () => {
  using box = new Sandbox();
  for (let i = 0; i < 100; i++) {
    closing(openStore(box.state), (store) => addSession(store, newSession("h", `s${i}`, "/p", 1)));
  }
  assert.ok((fs.statSync(`${storeFile(box.state)}-wal`, { throwIfNoEntry: false })?.size ?? 0) < 300_000);
  assert.equal(closing(openStore(box.state), (store) => store.all("SELECT key FROM sessions").length), 100);
});

Deno.test("lines are read from the end, across chunks, within the bound", () => {
  using box = new Sandbox();
  const rows = [{ n: 1 }, { n: 2, pad: "é".repeat(100_000) }, { n: 3 }];
  const file = box.write("t.jsonl", `${rows.map((row) => JSON.stringify(row)).join("\n")}\n{"n": 4, "cut`);
  assert.deepEqual([...linesFromEnd(file, '"n"')], rows.toReversed());
  assert.deepEqual([...linesFromEnd(file, '"n"', 1000)], [{ n: 3 }]);
  assert.deepEqual([...linesFromEnd(box.path("missing"), "")], []);
});
