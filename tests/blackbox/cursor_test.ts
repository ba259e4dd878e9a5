// These payloads follow Cursor's documentation. They are not captures: Cursor itself has never been run.
import assert from "node:assert/strict";
import { GOOD_REPORT } from "../support/agent.ts";
import { initNodeProject } from "../support/project.ts";
import { isWindows, Sandbox } from "../support/sandbox.ts";

function cursorIn(box) {
  const common = {
    conversation_id: "chat-1",
    session_id: "chat-1",
    cursor_version: "3.9.16",
    workspace_roots: [box.project],
  };
  const send = (hook_event_name, fields = {}, host = "cursor") =>
    JSON.parse(
      box.run(["hook", host], { input: JSON.stringify({ ...common, hook_event_name, ...fields }), cwd: box.home })
        .stdout,
    );
  const call = (tool_name, tool_input, output, effect = () => {}) => {
    const fields = { tool_name, tool_input, tool_use_id: crypto.randomUUID(), cwd: "" };
    const before = send("preToolUse", fields);
    if (before.permission) return before;
    effect();
    return send("postToolUse", { ...fields, tool_output: JSON.stringify(output) });
  };
  const answer = (text) => (send("afterAgentResponse", { text }), send("stop", { status: "completed" }));
  return { send, call, answer };
}

Deno.test("cursor: both gates, with a follow-up that is no new prompt", () => {
  using box = new Sandbox();
  initNodeProject(box);
  box.configure({ report: { mode: "block" }, tests: { mode: "block" } });
  const { send, call, answer } = cursorIn(box);
  assert.match(send("sessionStart").additional_context, /ALL FINISHED/);
  assert.deepEqual(send("beforeSubmitPrompt", { prompt: "Change the sums" }), {});
  call("Write", { file_path: "src/sum.js" }, {}, () => box.write("src/sum.js", "x"));
  assert.match(call("Shell", { command: "npm test | tail" }, { exitCode: 0 }).additional_context, /does not count/);
  const { followup_message } = answer("Done.");
  assert.match(followup_message, /hid the tests' status[^]*No section/);
  send("beforeSubmitPrompt", { prompt: followup_message });
  call("Shell", { command: "npm test" }, { exitCode: 0, output: "# pass 3\n# fail 0" });
  assert.deepEqual(answer(GOOD_REPORT), {});
  const { answers, tests } = box.json(["show"]);
  assert.deepEqual([answers, tests, box.json(["board"])[0].state], [["Done.", GOOD_REPORT], "passed", "done"]);
});

Deno.test("cursor: an event through Claude Code's entry is Cursor's, and is left to Cursor's own entry", () => {
  using box = new Sandbox();
  initNodeProject(box);
  const { send } = cursorIn(box);
  send("beforeSubmitPrompt", { prompt: "Tidy" }, "claude");
  assert.equal(box.run(["install", "--host", "cursor"]).status, 0);
  send("beforeSubmitPrompt", { prompt: "Left alone" }, "claude");
  const { host, prompt, laterPrompts } = box.json(["show"]);
  assert.deepEqual([host, prompt, laterPrompts], ["cursor", "Tidy", []]);
});

Deno.test("cursor: the guard denies, and an aborted turn is stale", () => {
  using box = new Sandbox();
  initNodeProject(box);
  box.write("src/sum.js", "the user's");
  const { send, call } = cursorIn(box);
  send("beforeSubmitPrompt", { prompt: "Tidy" });
  const { permission, user_message } = call("Delete", { file_path: "src/sum.js" });
  assert.equal(permission, "deny");
  assert.match(user_message, /uncommitted changes: src\/sum\.js[^]*allow \w{4}/);
  send("stop", { status: "aborted" });
  assert.equal(box.json(["board"])[0].state, "stale");
});

Deno.test("cursor: install writes flat entries that doctor can run", { ignore: isWindows }, () => {
  using box = new Sandbox();
  box.run(["install", "--host", "cursor"]);
  const { version, hooks } = JSON.parse(box.read("../.cursor/hooks.json"));
  assert.equal(version, 1);
  assert.match(hooks.stop[0].command, / hook cursor$/);
  assert.equal(box.json(["doctor"]).checks.find(({ name }) => name === "runs").status, "ok");
});
