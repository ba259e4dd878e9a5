import * as v from "valibot";
import { markOf, type Tool, type ToolCall, type ToolResult } from "../../lib/model/event.ts";
import { fileEdit, inertTool, match, readToolCall, shellTool } from "../common/payload.ts";
import { unknownTool } from "../common/unknown_tool.ts";
import { readCard } from "../common/card.ts";

export const PICKER = "ask_user";
const SHELL = "run_shell_command";
const TRAILER = /^(?:Error|Exit Code|Signal|Background PIDs|Process Group PGID): /;

const INERT =
  /^(?:read_\w+|list_\w+|glob|grep_search|search_file_content|google_web_search|web_fetch|write_todos|save_memory|activate_skill|get_internal_docs|(?:enter|exit)_plan_mode|update_topic|tracker_\w+|codebase_investigator|cli_help)$/;

export function readCall(payload: unknown, cwd: string): ToolCall {
  return readToolCall(payload, (name, input) => toolOf(name, input, cwd));
}

export function shellCall(command: string): Omit<ToolCall, "id"> {
  const tool = shellTool({ command });
  return { name: SHELL, tool, mark: markOf(SHELL, tool) };
}

/** A failed command differs from one that passed only by the lines after its output. Anything else is no pass. */
export function resultOf({ tool }: ToolCall, payload: unknown): ToolResult {
  const schema = v.object({
    tool_response: v.object({ llmContent: v.optional(v.unknown()), error: v.optional(v.unknown()) }),
  });
  const { llmContent, error } = match(schema, payload)?.tool_response ?? {};
  if (tool.kind !== "shell") return { status: error ? "failed" : "ok" };
  const text = (typeof llmContent === "string" ? llmContent : "").replace(
    /^<untrusted_context[^>]*>\n|\n<\/untrusted_context>\s*$/g,
    "",
  );
  if (/^Command was (?:automatically )?cancelled/.test(text)) return { status: "interrupted" };
  if (/^Command (?:moved to|is running in) background/.test(text)) return { status: "running" };

  const lines = text.slice(-2000).split("\n");
  const trailer = lines.slice(lines.findLastIndex((line) => !TRAILER.test(line)) + 1).join("\n");
  const code = /^Exit Code: (-?\d+)$/m.exec(trailer)?.[1];
  const output = text.replace(/^Output: /, "");
  if (code !== undefined) return { status: "failed", exitCode: Number(code), output };
  if (/^Signal: /m.test(trailer)) return { status: "interrupted", output };
  return { status: text.startsWith("Output: ") && !error ? "ok" : "unknown", output };
}

function toolOf(name: string, input: unknown, cwd: string): Tool {
  if (name === SHELL) return shellTool(input);
  if (name === "write_file" || name === "replace") return fileEdit("file_path", input, cwd, name === "write_file");
  if (name === PICKER) return readCard(input);
  return INERT.test(name)
    ? inertTool(name.startsWith("read_"), input, cwd)
    : unknownTool(name.replace(/^mcp_[^_]*_/, ""), input, cwd, name);
}
