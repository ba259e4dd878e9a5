import assert from "node:assert/strict";
import { GuardProject, readCorpus } from "../support/guard_project.ts";

Deno.test("every row of the families corpus is judged as labelled", async () => {
  using project = new GuardProject();
  assert.deepEqual(await project.misjudgedByHook(readCorpus("guard-families.jsonl")), []);
});

Deno.test("SQL in a file is read, however the client gets it", () => {
  using project = new GuardProject();
  project.box.write("wipe.sql", "-- start over\nTRUNCATE orders;\n");
  project.box.write("read.sql", "-- TRUNCATE orders;\nSELECT 1;\n");
  const forms = [
    "psql -f FILE",
    "psql --file=FILE",
    "mysql shop < FILE",
    "cat FILE | psql",
    "sqlite3 a.db '.read FILE'",
    "docker exec -i db psql < FILE",
  ];
  for (const form of forms) {
    assert.equal(project.judge(form.replace("FILE", "wipe.sql"))[0]?.loss, "every row of orders", form);
    assert.deepEqual(project.judge(form.replace("FILE", "read.sql")), [], form);
  }
});

Deno.test("setting up a SQLite file passes only while the file is new", () => {
  using project = new GuardProject();
  const command = "sqlite3 shop.db 'DROP TABLE IF EXISTS users; CREATE TABLE users(id)'";
  assert.deepEqual(project.judge(command), []);
  project.box.write("shop.db", "rows");
  assert.equal(project.judge(command)[0]?.rule, "database.sql");
});
