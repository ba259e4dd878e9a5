// Rules that depend on when an event happened, played through the pipeline with a clock of the test's own.
import { loadAdapters } from "../../adapters/hosts.ts";
import assert from "node:assert/strict";
import { readBoard } from "../../lib/features/attention/rows.ts";
import { withStore } from "../support/app.ts";
import { replyTo } from "../../lib/hook/serve.ts";
import { ATTENDED } from "../support/agent.ts";
import { Sandbox } from "../support/sandbox.ts";

const MINUTE = 60_000;
const DAY = 24 * 60 * MINUTE;
const T0 = Date.now();

function sender(box, session_id = "s", env = ATTENDED) {
  return (at, hook_event_name, fields = {}) =>
    replyTo("claude", { session_id, cwd: box.project, hook_event_name, ...fields }, { ...box.env, ...env }, T0 + at);
}

async function statesAt(box, at) {
  const adapters = await loadAdapters();
  return withStore((store) => readBoard(store, adapters, box.env, T0 + at).map(({ state }) => state), box.state);
}

Deno.test("a late hook does not undo a newer one, but a clock that was set back does not freeze the board", async () => {
  using box = new Sandbox();
  const send = sender(box);
  await send(0, "UserPromptSubmit");
  await send(2000, "Stop", { last_assistant_message: "Hi." });
  await send(1000, "PostToolUse", { tool_name: "Read" });
  await send(1500, "PermissionRequest", { tool_name: "Read" });
  assert.deepEqual(await statesAt(box, 3000), ["done"]);
  await send(-DAY, "UserPromptSubmit");
  assert.deepEqual(await statesAt(box, -DAY), ["working"]);
});

Deno.test("a long turn is announced, silence turns stale, and an ended agent leaves", async () => {
  using box = new Sandbox();
  const send = sender(box);
  await send(0, "UserPromptSubmit");
  assert.deepEqual(await statesAt(box, 31 * MINUTE), ["stale"]);
  assert.match(
    (await send(40 * MINUTE, "Stop", { last_assistant_message: "Found it." })).terminalSequence,
    /done: Found it/,
  );
  await send(41 * MINUTE, "SessionEnd");
  assert.deepEqual([await statesAt(box, 42 * MINUTE), await statesAt(box, 60 * MINUTE)], [["ended"], []]);
});

Deno.test("a grant runs out", async () => {
  using box = new Sandbox();
  const send = sender(box, "s", {});
  const write = (at) => send(at, "PreToolUse", { tool_name: "Write", tool_input: { file_path: box.path("../a") } });
  const [, code] = /allow (\w{4})/.exec((await write(0)).systemMessage);
  await send(MINUTE, "UserPromptSubmit", { prompt: `allow ${code}` });
  assert.equal((await write(17 * MINUTE)).hookSpecificOutput.permissionDecision, "deny");
});

Deno.test("old sessions, answers and log entries are pruned, and the log still verifies", async () => {
  using box = new Sandbox();
  box.configure({ retention: { days: 7, logDays: 7 } });
  for (const [id, at] of [["old", -10 * DAY], ["recent", -DAY]]) {
    await sender(box, id)(at, "UserPromptSubmit");
    await sender(box, id)(at + 1, "Stop", { last_assistant_message: id });
  }
  await sender(box, "new")(0, "SessionStart");
  assert.deepEqual(withStore((store) => store.all("SELECT text FROM answers").map(({ text }) => text), box.state), [
    "recent",
  ]);
  assert.equal(box.run(["show", "old"]).status, 2);
  assert.deepEqual(box.json(["log"]).map(({ session }) => session), ["recent"]);
  assert.equal(box.run(["log", "verify"]).status, 0);
});

for (const [name, wrong] of [["future", 3650 * DAY], ["past", -3650 * DAY]]) {
  Deno.test(`one date far in the ${name} prunes no session, turn or log entry`, async () => {
    using box = new Sandbox();
    for (const [id, at] of [["early", -3 * DAY], ["misdated", wrong], ["early", -2 * DAY], ["now", 0]]) {
      const send = sender(box, id);
      await send(at, "SessionStart");
      await send(at, "UserPromptSubmit");
      await send(at + 1, "Stop", { last_assistant_message: id });
    }
    assert.deepEqual(box.json(["show", "early", "--turn", "1"]).answers, ["early"]);
    assert.deepEqual(box.json(["show", "misdated"]).answers, ["misdated"]);
    assert.equal(box.json(["log"]).length, 4);
  });
}
