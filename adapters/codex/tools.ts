import * as v from "valibot";
import type { Tool, ToolCall, ToolResult } from "../../lib/model/event.ts";
import { patchTool } from "../common/patch.ts";
import { oneLine, printable } from "../../lib/base/printable.ts";
import { lenient, match, NATIVE_DIALECT, read, readToolCall } from "../common/payload.ts";
import { unknownTool } from "../common/unknown_tool.ts";

/** A subagent's own calls come as events of their own. */
const INERT =
  /^(?!mcp__).*(?:update_plan|view_image|web_search|tool_search|_agents?|_goal|send_input|send_message\w*|followup_task|request_user_input|(?:list|read)_mcp_\w+)$/;

export function readCall(payload: unknown, cwd: string): ToolCall {
  return readToolCall(payload, (name, input) => toolOf(name, input, cwd));
}

/** A shell call ends the same way whether it passed or failed. Other tools fire the event only on success. */
export function resultOf({ tool }: ToolCall, payload: unknown): ToolResult {
  const output = match(v.object({ tool_response: v.string() }), payload)?.tool_response;
  return { status: tool.kind === "shell" ? "unknown" : "ok", output };
}

function toolOf(name: string, input: unknown, cwd: string): Tool {
  const command = (): string => read(v.object({ command: v.string() }), input).command;
  if (name === "Bash") return { kind: "shell", command: command(), dialect: NATIVE_DIALECT };
  if (name === "apply_patch") return patchTool(command(), input, cwd);
  if (name.endsWith("request_user_input_async")) return questionOf(input);
  if (name.endsWith("send_message_to_user_async")) return messageOf(input);
  return INERT.test(name) ? { kind: "inert" } : unknownTool(name.split("__").at(-1)!, input, cwd, name);
}

/** This is how Codex reports a blocker, while it goes on. */
function messageOf(input: unknown): Tool {
  const { message } = read(v.object({ message: v.string() }), input);
  const title = oneLine(message.trim().split("\n")[0]!.replaceAll("**", ""), 300);
  return { kind: "question", asked: { title, detail: printable(message.slice(0, 4000)) } };
}

function questionOf(input: unknown): Tool {
  const question = v.object({ title: v.string(), options: lenient(v.array(v.string())) });
  const { questions } = read(v.object({ questions: v.array(question) }), input);
  const title = oneLine(questions.map(({ title }) => title).join(" "), 300);
  return {
    kind: "question",
    asked: {
      title,
      detail: questions.flatMap(({ options = [] }) => options.map((text, at) => `${at + 1}. ${oneLine(text)}`)).join(
        "\n",
      ),
    },
  };
}
