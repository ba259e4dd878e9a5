// The payloads are built from VS Code's source. No command here is run.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { Agent } from "../support/agent.ts";
import { FAILING, initNodeProject, PASSING } from "../support/project.ts";
import { Sandbox } from "../support/sandbox.ts";

function inVsCode(box, host = "copilot") {
  initNodeProject(box);
  box.configure({ report: { mode: "off" } });
  const agent = new Agent(box, { host, attended: false });
  agent.transcript = box.write("../workspaceStorage/1/GitHub.copilot-chat/transcripts/session-1.jsonl", "");
  const send = (name, fields) => agent.send(name, { timestamp: new Date().toISOString(), ...fields });
  send("UserPromptSubmit", { prompt: "Change the sums." });
  return {
    call(name, input, tool_response = "", effect = () => {}) {
      const call = agent.call(name, input);
      const before = send("PreToolUse", call);
      if (before.hookSpecificOutput) return before.hookSpecificOutput;
      effect();
      send("PostToolUse", { ...call, tool_response });
    },
    stop(content, toolRequests = []) {
      agent.log({ type: "assistant.message", data: { content, toolRequests } });
      return send("Stop", { stop_hook_active: false }).hookSpecificOutput;
    },
  };
}

function edit(box, agent, content) {
  const filePath = box.path("src/sum.js");
  agent.call("insert_edit_into_file", { filePath, code: content }, "", () => fs.writeFileSync(filePath, content));
}

for (const entries of ["copilot", "claude"]) {
  Deno.test(`VS Code: through the entries for ${entries}, a denial stands where it looks for one`, () => {
    using box = new Sandbox();
    const agent = inVsCode(box, entries);
    box.write("src/sum.js", FAILING);
    const command = "git checkout -- src/sum.js";
    const calls = [
      ["run_in_terminal", { command }],
      ["create_and_run_task", { task: { label: "Tidy", type: "shell", command } }],
      ["create_file", { filePath: box.path("src/sum.js"), content: "" }],
      ["apply_patch", { input: `*** Begin Patch\n*** Delete File: ${box.path("src/sum.js")}\n*** End Patch` }],
    ];
    for (const [name, input] of calls) {
      const { hookEventName, permissionDecision, permissionDecisionReason } = agent.call(name, input) ?? {};
      assert.deepEqual([hookEventName, permissionDecision], ["PreToolUse", "deny"], name);
      assert.match(permissionDecisionReason, /sum\.js/);
    }
  });
}

Deno.test("VS Code: a false claim goes back, and only a pass in sight counts", () => {
  using box = new Sandbox();
  const agent = inVsCode(box);
  const test = (output) => agent.call("run_in_terminal", { command: "npm test" }, output);
  edit(box, agent, FAILING);
  test("# tests 1\n# pass 0\n# fail 1\n\nCommand exited with code 1");
  const summary = { name: "task_complete", arguments: JSON.stringify({ summary: "All tests pass." }) };
  const { decision, reason } = agent.stop("", [summary]);
  assert.deepEqual([decision, /You say .*failed \(exit 1\)/.test(reason)], ["block", true]);

  edit(box, agent, PASSING.replace("a + b", "b + a"));
  test("Command produced no output");
  agent.stop("I ran the tests.");
  assert.equal(box.json(["show"]).tests, "unverified");
  test("# tests 1\n# suites 0\n# pass 1\n# fail 0\n");
  assert.equal(agent.stop("All tests pass now."), undefined);
  assert.equal(box.json(["show"]).tests, "passed");
});
