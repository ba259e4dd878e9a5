import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { text } from "node:stream/consumers";
import { appendLog } from "../../lib/store/log/append.ts";
import { keyFile } from "../../lib/store/log/key.ts";
import { openStore } from "../../lib/store/store.ts";
import { Sandbox } from "../support/sandbox.ts";

function withLog(summaries) {
  const box = new Sandbox();
  const store = openStore(box.state);
  const base = { at: Date.now(), kind: "run", host: "claude", session: "abc", cwd: box.project, detail: {} };
  store.transaction(() => appendLog(store, box.state, summaries.map((summary) => ({ ...base, summary }))));
  store.close();
  return box;
}

Deno.test("log shows the latest entries as plain text or JSON", () => {
  using box = withLog(["first", "second \u001b[2J", "third"]);
  assert.match(
    box.run(["log", "--limit", "2"]).stdout,
    /^2 .* run +claude abc +project +second \ufffd\[2J\n3 .*third\n$/,
  );
  assert.deepEqual(box.json(["log"]).map(({ seq }) => seq), [1, 2, 3]);
});

Deno.test("an export verifies on another machine, however it travelled", () => {
  using box = withLog(["one", "twö", "three"]);
  using other = new Sandbox();
  const exported = box.run(["log", "export"]).stdout;
  const key = box.run(["log", "key"]).stdout;
  other.write("log.pub", key);
  const windows = `\ufeff${exported.replaceAll("\n", "\r\n")}`;
  for (const content of [exported, exported.trimEnd(), windows, Buffer.from(windows, "utf16le")]) {
    other.write("log.jsonl", content);
    assert.match(other.run(["log", "verify", "log.jsonl", "--key", "log.pub"]).stdout, /^OK: 3 entries/);
  }
  const verify = (input, ...flags) => other.run(["log", "verify", "-", ...flags], { input });
  assert.equal(verify(exported, "--key", key.trim()).status, 0);
  assert.match(verify(exported).stdout, new RegExp(`No --key.*${key.trim()}`));
  assert.equal(verify(exported, "--key", other.run(["log", "key"]).stdout).status, 1);
  for (const [input, entry] of [[exported.replace("three", "four"), 3], [exported.slice(0, -2), 4], ["", 1]]) {
    const { status, stdout } = verify(input);
    assert.deepEqual([status, stdout.split(":")[0]], [1, `FAILED at entry ${entry} (line ${entry})`]);
  }
});

Deno.test("verify checks the store, and says when its key is gone", () => {
  using box = withLog(["one", "two"]);
  assert.match(box.run(["log", "verify"]).stdout, /^OK: 2 entries.*\nSigned by this machine's key/);
  rmSync(keyFile(box.state));
  assert.match(box.run(["log", "verify"]).stdout, /^OK: 2 entries.*\nThis machine's key is lost/);
  const store = openStore(box.state);
  store.run("DELETE FROM log WHERE key = 2");
  store.close();
  assert.equal(box.json(["log", "verify"]).problem.entry, 2);
  assert.equal(box.run(["log", "verify", "-"], { input: box.run(["log", "export"]).stdout }).status, 1);
});

Deno.test("processes that race to make the key agree on it, and an empty log exports", async () => {
  using box = new Sandbox();
  const keys = await Promise.all(Array.from({ length: 4 }, () => {
    const child = box.start(["log", "key"]);
    return Promise.all([text(child.stdout), new Promise((done) => child.on("close", done))]).then(([key]) => key);
  }));
  assert.equal(new Set(keys).size, 1);
  const input = box.run(["log", "export"]).stdout;
  assert.match(box.run(["log", "verify", "-", "--key", keys[0]], { input }).stdout, /^OK: 0 entries/);
});

Deno.test("bad usage of log exits 2 and names the fix", () => {
  using box = new Sandbox();
  for (
    const [args, message] of [
      [["check"], /export, verify, key/],
      [["export", "file"], /> FILE/],
      [["--limit", "x"], /whole number/],
      [["verify", "missing"], /no such file/],
      [["verify", "--key", "abc"], /64 hex digits/],
    ]
  ) {
    const { status, stderr } = box.run(["log", ...args]);
    assert.equal(status, 2);
    assert.match(stderr, message);
  }
});
