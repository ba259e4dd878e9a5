import assert from "node:assert/strict";
import * as fs from "node:fs";
import { newSession } from "../../lib/session/session.ts";
import { migrations } from "../../lib/store/migrations.ts";
import { addSession, findSession, saveSession } from "../../lib/store/sessions.ts";
import { memoryStore, openStore, storeFile } from "../../lib/store/store.ts";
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
  assert.throws(() => openStore(box.state, [...migrations, "DELETE FROM sessions; NONSENSE"]), /syntax/);
  closing(openStore(box.state, [...migrations, "CREATE TABLE later (a)"]), (store) => {
    assert.equal(findSession(store, "h", "s").session.root, "/p");
    assert.deepEqual(store.all("SELECT * FROM later"), []);
  });
  assert.throws(() => openStore(box.state), /upgrade handback/);
  if (!isWindows) assert.equal(fs.statSync(storeFile(box.state)).mode & 0o077, 0);
});

Deno.test("a save from a stale read is refused", () => {
  closing(memoryStore(), (store) => {
    const first = addSession(store, newSession("h", "s", "/p", 1));
    const second = findSession(store, "h", "s");
    assert.deepEqual([saveSession(store, first), saveSession(store, second)], [true, false]);
  });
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
