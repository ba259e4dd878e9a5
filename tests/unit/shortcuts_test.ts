// A shortcut may skip work, and never changes a verdict. Random sessions are played with and without each.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import * as fc from "fast-check";
import { viewTurn } from "../../lib/cli/turn_view.ts";
import { withStore } from "../../lib/app/open_store.ts";
import { replyTo } from "../../lib/hook/serve.ts";
import { appendToJournal } from "../../lib/store/journal.ts";
import { allSessions } from "../../lib/store/sessions.ts";
import { ATTENDED, GOOD_REPORT } from "../support/agent.ts";
import { initNodeProject } from "../support/project.ts";
import { Sandbox } from "../support/sandbox.ts";

const step = fc.record({
  who: fc.constantFrom("a", "a", "b"),
  does: fc.constantFrom("edit", "edit", "user edit", "remove", "read", "pass", "fail", "stop", "stop", "prompt"),
  file: fc.constantFrom("src/sum.js", "src/new.js", "README.md"),
});

/** Returns every reply, and how each session stands. `before` runs ahead of each event. */
async function play(steps, before) {
  using box = new Sandbox();
  initNodeProject(box);
  const replies = [];
  async function send(session_id, hook_event_name, fields) {
    before(box, session_id, fields.tool_use_id);
    const payload = { session_id, cwd: box.project, hook_event_name, ...fields };
    replies.push(await replyTo("claude", payload, { ...box.env, ...ATTENDED }, Date.now()));
    return replies.at(-1);
  }
  for (const who of ["a", "b"]) await send(who, "UserPromptSubmit", { prompt: "Work" });
  for (const [index, { who, does, file }] of steps.entries()) {
    const call = async (tool_name, tool_input, effect, error) => {
      const fields = { tool_name, tool_input, tool_use_id: `call-${index}` };
      if ((await send(who, "PreToolUse", fields)).hookSpecificOutput?.permissionDecision) return;
      await apart(effect);
      await send(who, error ? "PostToolUseFailure" : "PostToolUse", { ...fields, error });
    };
    const write = () => box.write(file, `${index}\n`);
    if (does === "edit") await call("Edit", { file_path: box.path(file) }, write);
    if (does === "user edit") await apart(write);
    if (does === "remove") {
      await call("Bash", { command: `rm ${file}` }, () => fs.rmSync(box.path(file), { force: true }));
    }
    if (does === "read") await call("Bash", { command: `cat ${file}` });
    if (does === "pass" || does === "fail") {
      await call("Bash", { command: "npm test" }, undefined, does === "fail" ? "Exit code 1" : undefined);
    }
    if (does === "stop") await send(who, "Stop", { last_assistant_message: GOOD_REPORT });
    if (does === "prompt") await send(who, "UserPromptSubmit", { prompt: "More" });
  }
  const turns = withStore((store) => allSessions(store).map((session) => viewTurn(store, session)), box.state)
    .map(({ session, changed, tests, outcome }) => ({ session, changed, tests, outcome }));
  return JSON.parse(JSON.stringify({ replies, turns }).replaceAll(box.dir, "").replace(/--turn \d+|undo \S+/g, ""));
}

/** Keeps a write clear of the calls around it, since files are dated by a coarse clock. */
async function apart(effect) {
  if (!effect) return;
  await sleep(15);
  effect();
  await sleep(15);
}

const SHORTCUTS = {
  "the journal": (box, session, call) => {
    for (const one of [undefined, call]) {
      appendToJournal(box.state, { host: "claude", session, call: one, root: box.project, needsStore: true });
    }
  },
  // A scan looks at every file when git's index has changed.
  "scanning only the edited files": (box) => fs.chmodSync(join(box.project, ".git/index"), mode ^= 0o040),
};
let mode = 0o644;

for (const [name, switchOff] of Object.entries(SHORTCUTS)) {
  Deno.test(`${name} changes no verdict`, async () => {
    await fc.assert(
      fc.asyncProperty(fc.array(step, { minLength: 10, maxLength: 14 }), async (steps) => {
        assert.deepEqual(await play(steps, () => {}), await play(steps, switchOff));
      }),
      { seed: 10, numRuns: 6, endOnFailure: true },
    );
  });
}
