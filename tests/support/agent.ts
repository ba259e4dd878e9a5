// Plays one session of a host against the product, by sending the payloads that the host would.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { dirname, join } from "node:path";

export const GOOD_REPORT = "## ✅ DONE\n**The greeting is in place**\n\nIt shows on the start page.";
export const ATTENDED = { CLAUDE_CODE_ENTRYPOINT: "cli", CLAUDE_CODE_SESSION_ATTENDED: "1" };
const HEADLESS = { CLAUDE_CODE_ENTRYPOINT: "sdk-cli", CLAUDE_CODE_SESSION_ATTENDED: "0" };

export class Agent {
  calls = 0;

  constructor(sandbox, { host = "claude", id = "session-1", attended = true, env = {}, cwd = sandbox.project } = {}) {
    Object.assign(this, { sandbox, host, id, cwd });
    this.env = { ...host === "claude" && (attended ? ATTENDED : HEADLESS), ...env };
    this.transcript = join(sandbox.dir, `transcript-${encodeURIComponent(id)}.jsonl`);
    if (host === "codex") {
      this.log({ type: "session_meta", payload: { id, source: attended ? "cli" : "exec", thread_source: "user" } });
    }
  }

  /** Appends a line to the host's transcript. */
  log(line) {
    fs.appendFileSync(this.transcript, `${JSON.stringify(line)}\n`);
  }

  payload(name, fields = {}) {
    return { session_id: this.id, transcript_path: this.transcript, cwd: this.cwd, hook_event_name: name, ...fields };
  }

  /** Sends one event and returns the hook's JSON. */
  send(name, fields = {}) {
    const input = JSON.stringify(this.payload(name, fields));
    const { status, stdout, stderr } = this.sandbox.run(["hook", this.host], {
      input,
      env: this.env,
      cwd: this.sandbox.home,
    });
    assert.equal(status, 0, stderr);
    return JSON.parse(stdout);
  }

  start(source = "startup") {
    return this.send("SessionStart", { source });
  }

  prompt(prompt = "Add a greeting") {
    return this.send("UserPromptSubmit", { prompt });
  }

  stop(answer, fields = {}) {
    return this.send("Stop", { last_assistant_message: answer, stop_hook_active: false, ...fields });
  }

  /** The fields that both events of a new tool call share. */
  call(tool_name, tool_input, fields = {}) {
    return { tool_name, tool_input, tool_use_id: `call-${++this.calls}`, ...fields };
  }

  /** Writes a file through the host's edit tool, unless the hook stops it. Returns the reply before the call. */
  write(name, content = `${this.calls}\n`, fields = {}) {
    const path = this.sandbox.path(name);
    const verb = fs.existsSync(path) ? "Update" : "Add";
    const call = this.host === "codex"
      ? this.call("apply_patch", { command: `*** Begin Patch\n*** ${verb} File: ${path}\n+x\n*** End Patch` }, fields)
      : this.call(verb === "Update" ? "Edit" : "Write", { file_path: path, content }, fields);
    const reply = this.send("PreToolUse", call);
    if (reply.hookSpecificOutput?.permissionDecision) return reply;
    fs.mkdirSync(dirname(path), { recursive: true });
    fs.writeFileSync(path, content);
    this.send("PostToolUse", { ...call, tool_response: this.host === "codex" ? "Exit code: 0" : {} });
    return reply;
  }

  /**
   * Reports a shell call. The command is only ever data: `effect` does what it would have done.
   * Returns the reply before the call.
   */
  shell(command, { exit = 0, output = "", effect = () => {}, fields = {} } = {}) {
    const call = this.call("Bash", { command }, fields);
    const reply = this.send("PreToolUse", call);
    if (reply.hookSpecificOutput?.permissionDecision) return reply;
    effect();
    this.finish(call, exit, output);
    return reply;
  }

  /** Reports a call of any other tool. `effect` does what it would have done. */
  tool(name, input, effect = () => {}) {
    const call = this.call(name, input);
    this.send("PreToolUse", call);
    effect();
    this.send("PostToolUse", { ...call, tool_response: {} });
  }

  finish(call, exit = 0, output = "") {
    if (this.host === "codex") {
      this.logExit(call, exit, output);
      return this.send("PostToolUse", { ...call, tool_response: output });
    }
    return exit === 0
      ? this.send("PostToolUse", { ...call, tool_response: { stdout: output, stderr: "", interrupted: false } })
      : this.send("PostToolUseFailure", { ...call, error: `Exit code ${exit}\n${output}`, is_interrupt: false });
  }

  logExit(call, exit_code, aggregated_output = "") {
    const item = { type: "CommandExecution", id: call.tool_use_id, exit_code, aggregated_output };
    this.log({ type: "event_msg", payload: { type: "item_completed", item, completed_at_ms: Date.now() } });
  }

  show() {
    return this.sandbox.json(["show", this.id]);
  }
}

export function contextOf(reply) {
  return reply.hookSpecificOutput?.additionalContext ?? "";
}

export function assertBlocked(reply, pattern) {
  assert.equal(reply.decision, "block", `The stop was let through: ${JSON.stringify(reply)}`);
  assert.match(reply.reason, pattern);
}

/** Stops, and expects that to stand with the tests in this state. Returns the reply. */
export function assertEnds(agent, answer, tests) {
  const reply = agent.stop(answer);
  assert.equal(reply.reason, undefined);
  assert.equal(agent.show().tests, tests);
  return reply;
}

/** The code in the guard's refusal. */
export function codeIn(reply) {
  return /allow (\w{4})\b/.exec(reply.hookSpecificOutput.permissionDecisionReason)[1];
}
