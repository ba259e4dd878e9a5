// The chat completions API, which several hosts speak.
import { randomUUID } from "node:crypto";
import { resolve } from "node:path";
import { contentText } from "./content_text.ts";
import type { Host, HttpRequest, Json, Reply } from "./host.ts";

export const CHAT_MODEL = "scripted";
/** A conversation that begins with this prompt is a subagent's. */
export const SUBAGENT_PROMPT = "Do the part that you were given.";

type ToolCall = NonNullable<Reply["tool"]>;

export interface ChatDialect {
  shell(command: string): ToolCall;
  /** The path is absolute. */
  write(path: string, content: string): ToolCall;
  /** Left out where requests do not name the session. */
  session?(request: HttpRequest): string;
}

/** The model's side of a `Host`. The CLI's base URL is the scripted model's, with `/v1` after it. */
export function chatApi(dialect: ChatDialect): Pick<Host, "read" | "render"> {
  return {
    read(request) {
      if (!request.path.endsWith("/chat/completions")) return undefined;
      const { tools = [], messages: all } = request.body;
      const messages = all.map(({ role, content }: Json) => ({
        fromModel: role === "assistant",
        text: contentText(content),
      }));
      const isSubagent = all.some(({ role, content }: Json) =>
        role === "user" && contentText(content).includes(SUBAGENT_PROMPT)
      );
      return {
        asker: tools.length === 0 ? "side" : isSubagent ? "subagent" : "main",
        session: dialect.session?.(request) ?? "latest",
        messages,
      };
    },

    render({ text, shell, write, tool, inputTokens }, { body }, project) {
      const call = shell !== undefined
        ? dialect.shell(shell)
        : write
        ? dialect.write(resolve(project, write.path), write.content)
        : tool;
      const message = { role: "assistant", content: text ?? null, ...call && { tool_calls: [toolCall(call)] } };
      const finish_reason = call ? "tool_calls" : "stop";
      // Qwen keeps a summary only if the counts say that it saved something.
      const prompt_tokens = inputTokens ?? Math.ceil(JSON.stringify(body.messages).length / 4);
      const usage = { prompt_tokens, completion_tokens: 20, total_tokens: prompt_tokens + 20 };
      const head = { id: `chatcmpl-${randomUUID()}`, created: Math.floor(Date.now() / 1000), model: CHAT_MODEL };
      if (!body.stream) {
        const whole = { ...head, object: "chat.completion", choices: [{ index: 0, message, finish_reason }], usage };
        return { contentType: "application/json", body: JSON.stringify(whole) };
      }
      const chunks = [
        { choices: [{ index: 0, delta: message, finish_reason: null }] },
        { choices: [{ index: 0, delta: {}, finish_reason }], usage },
      ].map((chunk) => JSON.stringify({ ...head, object: "chat.completion.chunk", ...chunk }));
      return {
        contentType: "text/event-stream",
        body: [...chunks, "[DONE]"].map((data) => `data: ${data}\n\n`).join(""),
      };
    },
  };
}

function toolCall({ name, input }: ToolCall): Json {
  const id = `call_${randomUUID().slice(0, 8)}`;
  return { index: 0, id, type: "function", function: { name, arguments: JSON.stringify(input) } };
}
