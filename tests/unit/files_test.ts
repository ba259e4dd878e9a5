import assert from "node:assert/strict";
import * as fs from "node:fs";
import { writeAtomically } from "../../lib/base/atomic_write.ts";
import { realPath } from "../../lib/base/project_root.ts";
import { readSettings } from "../../install/settings_file.ts";
import { isWindows, Sandbox } from "../support/sandbox.ts";

const posix = { ignore: isWindows };

Deno.test("links are followed to where a write would land", posix, () => {
  using box = new Sandbox();
  box.write("deep/dir/file", "x");
  const links = { live: "deep/dir", dangling: "deep/new", chain: "dangling", "deep/dir/up": "../sibling" };
  for (const [link, target] of Object.entries(links)) fs.symlinkSync(target, box.path(link));
  const expected = {
    "live/file": "deep/dir/file",
    "live/a/b": "deep/dir/a/b",
    "live/file/below": "deep/dir/file/below",
    "chain": "deep/new",
    "chain/a/b": "deep/new/a/b",
    "live/up": "deep/sibling",
  };
  for (const [path, real] of Object.entries(expected)) assert.equal(realPath(box.path(path)), box.path(real));
});

Deno.test("a loop of links ends, and the installer names it", posix, () => {
  using box = new Sandbox();
  fs.symlinkSync("loop", box.path("loop"));
  assert.equal(realPath(box.path("loop/a")), box.path("loop/a"));
  assert.throws(() => readSettings(realPath(box.path("loop"))), /form a loop/);
});

Deno.test("an atomic write keeps the file's mode, unless it is given one", posix, () => {
  using box = new Sandbox();
  const file = box.write("out/file", "old");
  const state = () => [fs.readFileSync(file, "utf8"), fs.statSync(file).mode & 0o777];
  fs.chmodSync(file, 0o664);
  writeAtomically(file, "new", { durable: true });
  assert.deepEqual(state(), ["new", 0o664]);
  writeAtomically(file, Buffer.from("private"), { mode: 0o600 });
  assert.deepEqual(state(), ["private", 0o600]);
});

Deno.test("an atomic write that fails or loses leaves nothing behind", () => {
  using box = new Sandbox();
  box.write("out/folder/file", "x");
  assert.throws(() => writeAtomically(box.path("out/folder"), "new"));
  writeAtomically(box.path("out/key"), "first", { exclusive: true });
  assert.throws(() => writeAtomically(box.path("out/key"), "second", { exclusive: true }), { code: "EEXIST" });
  assert.equal(fs.readFileSync(box.path("out/key"), "utf8"), "first");
  assert.deepEqual(fs.readdirSync(box.path("out")).sort(), ["folder", "key"]);
});
