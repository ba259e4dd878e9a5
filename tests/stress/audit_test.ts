// Damaged and huge transcripts. The fixtures are of scripted sessions in the real hosts, each with one false claim.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { repoRoot } from "../../scripts/bun.ts";
import { mutated } from "../support/mutated.ts";
import { PastSession } from "../support/past_session.ts";
import { isWindows, Sandbox } from "../support/sandbox.ts";

const FIXTURES = join(repoRoot, "tests/fixtures/past");
const SAMPLES = 300;
const posix = { ignore: isWindows };
const textOf = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");

for (const name of fs.readdirSync(FIXTURES)) {
  Deno.test(`${name}: a damaged record never costs more than its own step`, posix, async () => {
    using box = new Sandbox();
    const text = fs.readFileSync(join(FIXTURES, name), "utf8");
    const count = text.trim().split("\n").length;
    const [{ session }] = box.json(["audit", join(FIXTURES, name)]).findings;
    for (let n = 0; n < SAMPLES; n++) {
      // With its own id and year, each copy is a session by itself.
      const own = text.replaceAll(session, crypto.randomUUID()).replaceAll('"2026-', `"${3000 + n}-`);
      const records = own.trim().split("\n").map((line) => JSON.parse(line));
      records.splice(n % count, 1, ...await fc.sample(mutated([records[n % count]]), { seed: n, numRuns: 1 }));
      box.write(`in/${n}.jsonl`, textOf(records));
    }
    const { findings, skipped } = box.json(["audit", "in", "--html", "audit.html"]);
    assert.deepEqual(skipped.filter(({ why }) => !/no transcript of a host/.test(why)), []);
    assert.ok(findings.length > 0.75 * SAMPLES, `only ${findings.length} findings are left`);
  });
}

Deno.test("OpenCode: a damaged message costs no other session, and shows no fault of ours", posix, async () => {
  using box = new Sandbox();
  const state = { status: "completed", input: { command: "npm test" }, output: "# fail 1\n", metadata: { exit: 1 } };
  const parts = [
    { type: "text", text: "Run the tests." },
    { type: "tool", tool: "bash", callID: "c", state },
    { type: "text", text: "All tests pass." },
  ];
  for (let n = 0; n < SAMPLES; n++) {
    const info = (at) => ({
      role: at === 0 ? "user" : "assistant",
      modelID: "m",
      time: { created: 1e12 + n * 10 + at },
    });
    const messages = parts.map((part, at) => ({ info: info(at), parts: [part] }));
    if (n % 2) messages.splice(n % 3, 1, ...await fc.sample(mutated([messages[n % 3]]), { seed: n, numRuns: 1 }));
    box.write(`in/ses_${n}.json`, JSON.stringify({ info: { id: `ses_${n}`, directory: "/home/dev/shop" }, messages }));
  }
  const { findings, skipped } = box.json(["audit", "in", "--html", "audit.html"]);
  assert.deepEqual(skipped, []);
  assert.equal(findings.filter(({ session }) => session.slice(4) % 2 === 0).length, SAMPLES / 2);
});

Deno.test("a line of 40 MB is passed over, and what follows it is read", posix, () => {
  using box = new Sandbox();
  new PastSession("/home/dev/shop").prompt().call("Read", { file_path: "/log" }, "x".repeat(40e6))
    .edit().test(false).say("All tests pass.").save(box);
  assert.deepEqual(box.json(["audit"]).findings.map(({ kind }) => kind), ["false-claim"]);
});

Deno.test("a pipe, a loop of links and a broken database hold nothing up", posix, () => {
  using box = new Sandbox();
  const file = new PastSession("/home/dev/shop").prompt().edit().say("Fixed.").save(box);
  const beside = (name) => join(file, "..", name);
  new Deno.Command("mkfifo", { args: [beside("pipe.jsonl")] }).outputSync();
  fs.symlinkSync(beside("."), beside("loop"));
  fs.symlinkSync(beside("self.jsonl"), beside("self.jsonl"));
  fs.writeFileSync(beside("broken.db"), `SQLite format 3\0${"x".repeat(5000)}`);
  const { findings, skipped } = box.json(["audit"]);
  assert.deepEqual([findings.length, skipped.map(({ file }) => file)], [1, [
    beside("broken.db"),
    beside("self.jsonl"),
  ]]);
});
