import { isRecord } from "../../lib/base/is_record.ts";
import type { Tool, ToolCall } from "../../lib/model/event.ts";
import { fileEdit, inertTool, readToolCall, shellTool } from "../common/payload.ts";
import { unknownTool } from "../common/unknown_tool.ts";

/** The calls that a `codemode` script makes come as events of their own. */
const INERT = /^(?:read|grep|find|ls|codemode|tool_search)$/;

export function readCall(payload: unknown, cwd: string): ToolCall {
  return readToolCall(payload, (name, input) => toolOf(name, withPlainPath(input), cwd));
}

function toolOf(name: string, input: unknown, cwd: string): Tool {
  if (name === "bash" || name === "powershell") return shellTool(input, name);
  if (name === "write" || name === "edit") return fileEdit("path", input, cwd, name === "write");
  return INERT.test(name)
    ? inertTool(name === "read", input, cwd)
    : unknownTool(name.split("__").at(-1)!, input, cwd, name);
}

/** pi takes `@a.ts` and `file:///a.ts` for paths. */
function withPlainPath(input: unknown): unknown {
  if (!isRecord(input) || typeof input.path !== "string") return input;
  const path = input.path.replace(/^@/, "");
  return { ...input, path: path.startsWith("file://") ? decodeURIComponent(new URL(path).pathname) : path };
}
