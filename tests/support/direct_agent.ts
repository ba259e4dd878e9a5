// A Claude Code session that calls the hook in this process: quick enough for a corpus, and with a clock of its own.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { replyTo } from "../../lib/hook/serve.ts";
import { ATTENDED } from "./agent.ts";
import type { Sandbox } from "./sandbox.ts";

export class DirectAgent {
  calls = 0;
  /** How far its clock is ahead of the real one. */
  skewMs = 0;

  constructor(sandbox: Sandbox, id = "session-1") {
    Object.assign(this, { sandbox, id });
  }

  send(name, fields = {}) {
    const { dir, project, env } = this.sandbox;
    const payload = { session_id: this.id, transcript_path: join(dir, "transcript.jsonl"), cwd: project, ...fields };
    return replyTo("claude", { ...payload, hook_event_name: name }, { ...env, ...ATTENDED }, Date.now() + this.skewMs);
  }

  prompt(prompt = "Add a greeting") {
    return this.send("UserPromptSubmit", { prompt });
  }

  stop(answer) {
    return this.send("Stop", { last_assistant_message: answer, stop_hook_active: false });
  }

  call(tool_name, tool_input) {
    return { tool_name, tool_input, tool_use_id: `call-${++this.calls}` };
  }

  async write(name, content) {
    const file_path = this.sandbox.path(name);
    const call = this.call(existsSync(file_path) ? "Edit" : "Write", { file_path, content });
    await this.send("PreToolUse", call);
    this.sandbox.write(name, content);
    await this.send("PostToolUse", { ...call, tool_response: {} });
  }

  /** The command is only ever data: `effect` does what it would have done. */
  async shell(command, { exit = 0, effect = () => {} } = {}) {
    const call = this.call("Bash", { command });
    await this.send("PreToolUse", call);
    effect();
    await (exit === 0
      ? this.send("PostToolUse", { ...call, tool_response: { stdout: "", stderr: "", interrupted: false } })
      : this.send("PostToolUseFailure", { ...call, error: `Exit code ${exit}\n`, is_interrupt: false }));
  }

  show() {
    return this.sandbox.json(["show", this.id]);
  }
}
