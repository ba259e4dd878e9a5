// A shortcut may skip work, and never changes a verdict. Random sessions are played with and without each.
// The same sessions show that all views agree.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import * as fc from "fast-check";
import { board } from "../../lib/app/board.ts";
import { check } from "../../lib/app/verdict/check.ts";
import { history } from "../../lib/app/history.ts";
import { show } from "../../lib/app/show.ts";
import { status } from "../../lib/app/status.ts";
import { replyTo } from "../../lib/hook/serve.ts";
import { appendToJournal } from "../../lib/store/journal.ts";
import { ATTENDED, GOOD_REPORT } from "../support/agent.ts";
import { call as callApp } from "../support/app.ts";
import { initNodeProject } from "../support/project.ts";
import { Sandbox } from "../support/sandbox.ts";

const step = fc.record({
  who: fc.constantFrom("a", "a", "b"),
  does: fc.constantFrom("edit", "edit", "user edit", "remove", "read", "pass", "fail", "stop", "stop", "prompt"),
  file: fc.constantFrom("src/sum.js", "src/new.js", "README.md"),
});

/** Returns every reply, and how each session stands. `before` runs ahead of each event, `after` after each step. */
async function play(steps, before, after = () => {}) {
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
    await after(box, who);
  }
  const turns = (await Promise.all(["a", "b"].map((session) => callApp(box, show, { session }))))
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

/** The test state of a session, by each view. */
async function statesOf(box, session) {
  return {
    board: (await callApp(box, board)).find((row) => row.session === session).tests,
    show: (await callApp(box, show, { session })).tests,
    history: (await callApp(box, history, { session }))[0].tests,
    check: (await callApp(box, check, { session })).tests,
    status: (await callApp(box, status, {}, { env: { CLAUDE_CODE_SESSION_ID: session } })).tests,
  };
}

Deno.test("every view shows the same test state, after each step", async () => {
  const seen = new Set();
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 10, maxLength: 14 }), async (steps) => {
      await play(steps, () => {}, async (box) => {
        for (const session of ["a", "b"]) {
          const states = await statesOf(box, session);
          assert.equal(new Set(Object.values(states)).size, 1, JSON.stringify(states));
          seen.add(states.board);
        }
      });
    }),
    { seed: 10, numRuns: 6, endOnFailure: true },
  );
  assert.deepEqual([...seen].sort(), ["failed", "not-needed", "passed", "unverified"]);
});

Deno.test("in mid-turn the test state is the one that the stop will find", async () => {
  for (const run of ["read", "pass", "fail"]) {
    for (const file of ["LICENSE", "src/sum.js"]) {
      const steps = [["edit", "README.md"], [run, "README.md"], ["edit", file], ["stop"]];
      const states = [];
      await play(steps.map(([does, file]) => ({ who: "a", does, file })), () => {}, async (box) => {
        states.push((await callApp(box, show, { session: "a" })).tests);
      });
      assert.equal(states[2], states[3], `${run}, then an edit of ${file}`);
    }
  }
});
