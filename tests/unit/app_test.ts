// Operations as any front end calls them.
import assert from "node:assert/strict";
import { allow, openCodes } from "../../lib/app/allow.ts";
import { explain } from "../../lib/app/explain.ts";
import { show } from "../../lib/app/show.ts";
import { processWithId } from "../../lib/base/processes.ts";
import { replyTo } from "../../lib/hook/serve.ts";
import { codeIn } from "../support/agent.ts";
import { call } from "../support/app.ts";
import { Sandbox } from "../support/sandbox.ts";

function send(box, session_id, hook_event_name, fields = {}, env = {}) {
  const payload = { session_id, cwd: box.project, hook_event_name, ...fields };
  return replyTo("claude", payload, { ...box.env, ...env }, Date.now());
}

const shell = (command) => ({ tool_name: "Bash", tool_input: { command }, tool_use_id: "call" });

function withWorkAtRisk(box) {
  box.initRepo();
  box.write("README.md", "The user's work\n");
}

Deno.test("a caller is known for an agent by its processes or by its variables", async () => {
  using box = new Sandbox();
  withWorkAtRisk(box);
  await send(box, "s", "UserPromptSubmit", { prompt: "Go" }, { CLAUDE_PID: String(process.pid) });
  const code = codeIn(await send(box, "s", "PreToolUse", shell("git reset --hard")));
  for (const caller of [{ processes: () => [processWithId(process.pid)] }, { env: { CLAUDE_CODE_SESSION_ID: "s" } }]) {
    await assert.rejects(call(box, allow, { code }, caller), { code: "forbidden" });
  }
  assert.equal((await call(box, openCodes)).length, 1);
  await call(box, allow, { code }, { env: { CLAUDE_CODE_SESSION_ID: "long gone" } });
  assert.deepEqual(await call(box, openCodes), []);
});

Deno.test("a name that is a project's and the start of another session's id is refused", async () => {
  using box = new Sandbox();
  await send(box, "3c1d2a90", "UserPromptSubmit", { prompt: "Go" });
  await send(box, "project-7", "UserPromptSubmit", { prompt: "Go", cwd: box.bin });
  await assert.rejects(call(box, show, { session: "project" }), { code: "ambiguous-session" });
  assert.equal((await call(box, show, { session: "proj" })).session, "project-7");
  await assert.rejects(call(box, show), { code: "no-session" });
  await assert.rejects(call(box, show, { session: "proj", turn: "1" }), { code: "invalid", message: /turn/ });
});

Deno.test("explain stops what the hook stops, in every mode, and nothing else", async () => {
  using box = new Sandbox();
  withWorkAtRisk(box);
  const commands = [
    "git reset --hard",
    "cat README.md",
    "echo x > ~/.claude/plans/a.md",
    "echo x > ~/.codex/memories/a",
  ];
  const verdicts = new Set();
  for (const guard of [{}, { mode: "observe" }, { mode: "off" }]) {
    box.configure({ guard });
    for (const command of commands) {
      const stopped = (await send(box, "s", "PreToolUse", shell(command))).hookSpecificOutput?.permissionDecision;
      const { verdict } = (await call(box, explain, { command, cwd: box.project, host: "claude" })).guard;
      assert.equal(verdict, stopped ? "stop" : "pass", `${command} with ${JSON.stringify(guard)}`);
      verdicts.add(verdict);
    }
  }
  assert.equal(verdicts.size, 2);
});
