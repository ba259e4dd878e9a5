import assert from "node:assert/strict";
import { once } from "node:events";
import * as fs from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import * as fc from "fast-check";
import { withStore } from "../support/app.ts";
import { Agent } from "../support/agent.ts";
import { Sandbox } from "../support/sandbox.ts";

const SESSIONS = 50;
const EVENTS_EACH = 100;
const AT_ONCE = 16;
const ENDINGS = [
  ["done", "Stop", { last_assistant_message: "The last answer." }],
  ["needs-input", "PermissionRequest", { tool_name: "Read" }],
  ["working", "UserPromptSubmit", { prompt: "More" }],
  ["ended", "SessionEnd", {}],
];

/** Turns of ten events, each of which leaves a row that can be looked for afterwards. */
function eventAt(agent, n) {
  if (n % 10 === 0) return ["UserPromptSubmit", { prompt: `Prompt ${n}` }];
  if (n % 10 === 9) return ["Stop", { last_assistant_message: `${agent.id} ${n}` }];
  const call = {
    tool_name: "Bash",
    tool_input: { command: "node build.js" },
    tool_use_id: `${agent.id} ${n - 1 + n % 2}`,
  };
  return [n % 2 === 1 ? "PreToolUse" : "PostToolUse", call];
}

Deno.test("50 sessions, 5,000 events, 16 at a time, some killed: nothing acknowledged is lost", async () => {
  using box = new Sandbox();
  // The share of a hook's usual time after which it is killed; above 1 for the nine in ten that are not.
  const fates = await fc.sample(fc.integer({ min: 0, max: 1000 }).map((n) => n / 100), {
    seed: 5,
    numRuns: SESSIONS * EVENTS_EACH,
    unbiased: true,
  });
  const acknowledged = [];
  let usualMs = 100;
  let killed = 0;

  async function fire(agent, [name, fields], fate) {
    const started = performance.now();
    const child = box.start(["hook", "claude"], { env: agent.env });
    child.stdin.on("error", () => {}).end(JSON.stringify(agent.payload(name, fields)));
    const timer = fate <= 1 ? setTimeout(() => child.kill("SIGKILL"), usualMs * (0.5 + fate / 2)) : undefined;
    const [reply] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
    clearTimeout(timer);
    if (reply === "") return killed++;
    usualMs = usualMs * 0.95 + (performance.now() - started) * 0.05;
    acknowledged.push([name, fields]);
  }

  const agents = Array.from({ length: SESSIONS }, (_, i) => new Agent(box, { id: `session-${i}` }));
  const queue = agents.map((agent, index) => ({ agent, index, next: 0 }));
  await Promise.all(Array.from({ length: AT_ONCE }, async () => {
    for (let turn = queue.shift(); turn; turn = queue.shift()) {
      const { agent, index, next } = turn;
      if (next === EVENTS_EACH - 1) await fire(agent, ENDINGS[index % 4].slice(1), Infinity);
      else {
        await fire(agent, eventAt(agent, next), fates.pop());
        queue.push({ ...turn, next: next + 1 });
      }
    }
  }));

  assert.ok(killed > 20, `only ${killed} hooks were killed`);
  assert.equal(fs.existsSync(join(box.state, "faults.jsonl")) ? box.read(join(box.state, "faults.jsonl")) : "", "");
  const { started, ended, answers, prompts, integrity } = withStore((store) => ({
    started: new Set(store.all("SELECT id FROM writing_calls").map(({ id }) => id)),
    ended: new Set(store.all("SELECT id FROM writing_calls WHERE ended_at IS NOT NULL").map(({ id }) => id)),
    answers: new Set(store.all("SELECT text FROM answers").map(({ text }) => text)),
    prompts: store.get(
      "SELECT sum(1 + json_array_length(document, '$.turn.laterPrompts')) AS n " +
        "FROM (SELECT document FROM sessions UNION ALL SELECT document FROM turns)",
    ).n,
    integrity: store.get("PRAGMA integrity_check").integrity_check,
  }), box.state);
  const kept = { PreToolUse: started, PostToolUse: ended, Stop: answers };
  const lost = acknowledged.filter(([name, fields]) =>
    kept[name]?.has(fields.tool_use_id ?? fields.last_assistant_message) === false
  );
  assert.deepEqual([lost, integrity], [[], "ok"]);
  assert.ok(prompts >= acknowledged.filter(([name]) => name === "UserPromptSubmit").length);
  const states = new Map(box.json(["board"]).map(({ session, state }) => [session, state]));
  assert.deepEqual(agents.map(({ id }) => states.get(id)), agents.map((_, index) => ENDINGS[index % 4][0]));
  assert.equal(box.run(["log", "verify"]).status, 0);
});
