import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { hosts } from "../../adapters/hosts.ts";
import { repoRoot } from "../../scripts/bun.ts";

const dir = join(repoRoot, "tests", "fixtures", "payloads");
const payloadsOf = (name) =>
  fs.readFileSync(join(dir, name), "utf8").trim().split("\n").map((line) => JSON.parse(line));

async function eventsOf(name, extra = {}) {
  const { adapter } = await hosts[name.split("-")[0]].adapter();
  return payloadsOf(name).map((payload) => adapter.parse({ ...payload, ...extra }, {})).filter(Boolean);
}

Deno.test("every captured payload parses, and the same with a new field", async () => {
  const names = fs.readdirSync(dir).filter((name) => name.split("-")[0] in hosts);
  assert.ok(names.length >= 5);
  for (const name of names) {
    assert.deepEqual(await eventsOf(name, { added_later: { a: [1] } }), await eventsOf(name), name);
  }
});

Deno.test("Claude Code: the result of a call is what really happened", async () => {
  const results = async (name) =>
    (await eventsOf(name)).filter((event) => event.result).map(({ result }) => result.status);
  assert.deepEqual(await results("claude-headless.jsonl"), ["ok", "failed", "ok"]);
  assert.deepEqual(await results("claude-subagent-background.jsonl"), ["failed", "running", "ok", "ok", "running"]);
});

Deno.test("Claude Code: a task notification is not the user speaking", async () => {
  const kinds = (await eventsOf("claude-subagent-background.jsonl")).map((event) => event.kind);
  assert.deepEqual(kinds.filter((kind) => kind === "prompt" || kind === "wake"), ["prompt", "wake", "wake"]);
});

Deno.test("Codex: a shell call's end says nothing of its status, and a patch names its files", async () => {
  const ends = (await eventsOf("codex-headless.jsonl")).filter((event) => event.result);
  assert.deepEqual(ends.map(({ result }) => result.status), ["unknown", "unknown", "ok"]);
  assert.match(ends[2].call.tool.paths[0], /project.a\.txt$/);
});
