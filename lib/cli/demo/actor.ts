import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { replyTo } from "../../hook/serve.ts";
import type { Narrator } from "./narrator.ts";
import { type Stage, writeFile } from "./stage.ts";

interface Reply {
  decision?: string;
  reason?: string;
  systemMessage?: string;
  hookSpecificOutput?: {
    permissionDecision?: string;
    permissionDecisionReason?: string;
    decision?: { behavior: string };
  };
}

export interface Role {
  host: "claude" | "codex";
  id: string;
  cwd: string;
  /** Dates its events back, so that the board has ages to show. */
  minutesAgo?: number;
}

/** A scripted agent. It sends the payloads of an interactive session through the real hook, and executes nothing. */
export interface Actor {
  prompt(text: string): Promise<void>;
  write(path: string, content: string): Promise<void>;
  /** Tells the hook of a command and of its scripted result. Returns the hook's reason if it was stopped. */
  shell(command: string, output?: string, exit?: number): Promise<string | undefined>;
  /** The same for a command whose effect on the files is scripted too. */
  script(command: string, effect: () => unknown): Promise<string | undefined>;
  askPermission(command: string): Promise<void>;
  /** Shows a dialog for a call, and resolves to the user's answer to come. If they approve, `effect` stands for the call. */
  request(tool: string, input: object, effect?: () => void): Promise<{ isApproved: Promise<boolean> }>;
  /** Its next events are dated this far back. */
  at(minutesAgo: number): Actor;
  interrupt(): Promise<void>;
  /** False if the answer was sent back. */
  stop(answer: string): Promise<boolean>;
}

export function actor(stage: Stage, { say }: Narrator, { host, id, cwd, minutesAgo = 0 }: Role): Actor {
  const env = { ...stage.env, CLAUDE_CODE_SESSION_ATTENDED: "1" };
  const transcript = join(stage.dir, `${id}.jsonl`);
  const record = (type: string, payload: object): void =>
    appendFileSync(transcript, `${JSON.stringify({ type, payload })}\n`);
  let calls = 0;
  const callOf = (tool_name: string, tool_input: object) => ({ tool_name, tool_input, tool_use_id: `call-${++calls}` });
  if (host === "codex") record("session_meta", { id, source: "cli" });

  async function send(name: string, fields: object = {}, waits = false): Promise<Reply> {
    const payload = { session_id: id, cwd, transcript_path: transcript, hook_event_name: name, ...fields };
    const reply: Reply = await replyTo(
      host,
      payload,
      env,
      Date.now() - minutesAgo * 60_000,
      performance.now(),
      { waits },
    );
    const text = reply.reason ?? reply.hookSpecificOutput?.permissionDecisionReason ?? reply.systemMessage;
    if (text) {
      await say(
        "handback",
        reply.decision || reply.hookSpecificOutput?.permissionDecision ? "red" : "green",
        text.replace(/^handback: /, ""),
      );
    }
    return reply;
  }

  const self: Actor = {
    at: (minutes) => (minutesAgo = minutes, self),
    async prompt(text) {
      await say("you", "cyan", text);
      await send("UserPromptSubmit", { prompt: text });
    },
    async write(path, content) {
      await say(host, "dim", `(edits ${path})`);
      const file = join(cwd, path);
      const call = host === "codex"
        ? callOf("apply_patch", { command: `*** Begin Patch\n*** Update File: ${file}\n*** End Patch` })
        : callOf("Write", { file_path: file, content });
      await send("PreToolUse", call);
      writeFile(file, content);
      await send("PostToolUse", { ...call, tool_response: host === "codex" ? "Exit code: 0" : {} });
    },
    async shell(command, output = "", exit = 0) {
      await say(host, "dim", `$ ${command}`);
      const call = callOf("Bash", { command });
      const stopped = (await send("PreToolUse", call)).hookSpecificOutput?.permissionDecisionReason;
      if (stopped) return stopped;
      if (output) await say("", "dim", output);
      if (host === "codex") {
        const item = { type: "CommandExecution", id: call.tool_use_id, exit_code: exit, aggregated_output: output };
        record("event_msg", { type: "item_completed", item });
        await send("PostToolUse", { ...call, tool_response: output });
      } else if (exit === 0) await send("PostToolUse", { ...call, tool_response: { stdout: output, stderr: "" } });
      else await send("PostToolUseFailure", { ...call, error: `Exit code ${exit}\n${output}` });
    },
    async script(command, effect) {
      await say(host, "dim", `$ ${command}`);
      const call = callOf("Bash", { command });
      const stopped = (await send("PreToolUse", call)).hookSpecificOutput?.permissionDecisionReason;
      if (stopped) return stopped;
      await effect();
      await send("PostToolUse", { ...call, tool_response: { stdout: "", stderr: "" } });
    },
    async askPermission(command) {
      const call = callOf("Bash", { command });
      await send("PreToolUse", call);
      await send("PermissionRequest", call);
    },
    async request(tool, input, effect) {
      const call = callOf(tool, input);
      await send("PreToolUse", call);
      await send("PermissionRequest", call);
      minutesAgo = 0;
      const isApproved = send("PermissionRequest", call, true).then(async ({ hookSpecificOutput }) => {
        if (hookSpecificOutput?.decision?.behavior !== "allow") return false;
        effect?.();
        await send("PostToolUse", { ...call, tool_response: { stdout: "", stderr: "" } });
        return true;
      });
      return { isApproved };
    },
    interrupt: async () => void await send("Interrupt"),
    async stop(answer) {
      await say(host, "yellow", answer);
      const { decision } = await send("Stop", { last_assistant_message: answer });
      if (decision !== "block") await say("handback", "green", "(the turn ends)");
      return decision !== "block";
    },
  };
  return self;
}
