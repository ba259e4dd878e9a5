import { join } from "node:path";
import { paint, print, type Style } from "../lib/commands/output.ts";
import { replyTo } from "../lib/hook/serve.ts";
import { type Stage, writeFile } from "./stage.ts";

interface Reply {
  decision?: string;
  reason?: string;
  systemMessage?: string;
  hookSpecificOutput?: { permissionDecisionReason?: string };
}

/** A scripted agent. It sends the payloads of an interactive Claude Code session through the real hook. */
export interface Actor {
  prompt(text: string): Promise<void>;
  write(path: string, content: string): Promise<void>;
  stop(answer: string): Promise<void>;
}

export function say(who: string, style: Style, text: string): void {
  text.split("\n").forEach((line, index) =>
    print(`  ${paint(style, (index === 0 ? who : "").padEnd(9))} ${line}`.trimEnd())
  );
}

export function actor(stage: Stage, id: string, cwd: string): Actor {
  const env = { ...stage.env, CLAUDE_CODE_SESSION_ATTENDED: "1" };
  let calls = 0;

  async function send(name: string, fields: object): Promise<Reply> {
    const reply: Reply = await replyTo(
      "claude",
      { session_id: id, cwd, hook_event_name: name, ...fields },
      env,
      Date.now(),
    );
    const text = reply.reason ?? reply.hookSpecificOutput?.permissionDecisionReason ?? reply.systemMessage;
    if (text) say("handback", "red", text.replace(/^handback: /, ""));
    return reply;
  }

  return {
    async prompt(text) {
      say("you", "cyan", text);
      await send("UserPromptSubmit", { prompt: text });
    },
    async write(path, content) {
      say("agent", "dim", `(edits ${path})`);
      const call = { tool_name: "Write", tool_input: { file_path: join(cwd, path) }, tool_use_id: `call-${++calls}` };
      await send("PreToolUse", call);
      writeFile(join(cwd, path), content);
      await send("PostToolUse", call);
    },
    async stop(answer) {
      say("agent", "yellow", answer);
      const { decision } = await send("Stop", { last_assistant_message: answer });
      if (decision !== "block") say("handback", "green", "(the turn ends)");
    },
  };
}
