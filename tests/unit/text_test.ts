import assert from "node:assert/strict";
import { decodeText } from "../../lib/base/decode.ts";
import { valueIn } from "../../lib/base/read_json.ts";
import { tableIn } from "../../lib/shell/manifests.ts";
import { Sandbox } from "../support/sandbox.ts";

const TEXT = '{ "name": "é𝄞" } // note';
const SAVED = [
  Buffer.from(TEXT),
  ...["\ufeff", "\ufeff\ufeff"].flatMap((marks) => [
    Buffer.from(marks + TEXT),
    Buffer.from(marks + TEXT, "utf16le"),
    Buffer.from(marks + TEXT, "utf16le").swap16(),
  ]),
];

Deno.test("bytes give the same text with any byte order marks", () => {
  for (const bytes of SAVED) assert.equal(decodeText(bytes), TEXT);
});

Deno.test("a host's settings read the same however they were saved", () => {
  using box = new Sandbox();
  for (const bytes of SAVED) assert.equal(valueIn(box.write("settings.json", bytes), "name"), "é𝄞");
  assert.equal(valueIn(box.project, "name"), undefined);
});

Deno.test("a manifest that its tool would refuse has no scripts", () => {
  const scripts = '{ "scripts": { "test": "a // b", }, /* c */ "more": ';
  assert.deepEqual({ ...tableIn(`${scripts} 1 }`, "scripts") }, { test: "a // b" });
  for (const rest of ["", "[".repeat(200_000)]) assert.deepEqual({ ...tableIn(scripts + rest, "scripts") }, {});
});
