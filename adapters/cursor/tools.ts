import { resolve } from "node:path";
import * as v from "valibot";
import type { Tool, ToolCall, ToolResult } from "../../lib/model/event.ts";
import { quoteWord } from "../../lib/shell/quote.ts";
import {
  fieldOf,
  inertTool,
  lenient,
  match,
  NATIVE_DIALECT,
  optionalText,
  read,
  readToolCall,
} from "../common/payload.ts";
import { unknownTool } from "../common/unknown_tool.ts";

export function readCall(payload: unknown, cwd: string): ToolCall {
  return readToolCall(payload, (name, input) => toolOf(name, input, cwd));
}

/** The output is JSON inside a string. A command with no exit code in it may still be running. */
export function resultOf({ tool }: ToolCall, payload: unknown): ToolResult {
  if (tool.kind !== "shell") return { status: "ok" };
  const result = v.object({ exitCode: v.number(), output: optionalText, stdout: optionalText });
  const found = match(v.object({ tool_output: v.pipe(v.string(), v.parseJson(), result) }), payload)?.tool_output;
  if (!found) return { status: "unknown" };
  return {
    status: found.exitCode === 0 ? "ok" : "failed",
    exitCode: found.exitCode,
    unsure: true,
    output: found.output ?? found.stdout,
  };
}

export function failureOf(payload: unknown): ToolResult {
  const schema = v.object({
    failure_type: optionalText,
    error_message: optionalText,
    is_interrupt: lenient(v.boolean()),
  });
  const { failure_type: type = "error", error_message: output, is_interrupt } = read(schema, payload);
  if (type === "permission_denied") return { status: "interrupted", refused: true, output };
  return { status: type === "error" && !is_interrupt ? "failed" : "interrupted", output };
}

function toolOf(name: string, input: unknown, cwd: string): Tool {
  if (name === "Shell") {
    return { kind: "shell", command: read(v.object({ command: v.string() }), input).command, dialect: NATIVE_DIALECT };
  }
  if (/^(?:Read\w*|Grep|Glob|List\w*|\w*Search|WebFetch|Task|Todo\w+)$/.test(name)) {
    return inertTool(name === "Read", input, cwd);
  }
  // The documentation does not name the field.
  const fields = match(v.object({ file_path: optionalText, path: optionalText, target_file: optionalText }), input);
  const path = fields?.file_path ?? fields?.path ?? fields?.target_file;
  if (path && name === "Write") {
    const paths = [resolve(cwd, path)];
    const isWhole = typeof (fieldOf(input, "content") ?? fieldOf(input, "contents")) === "string";
    return { kind: "edit", paths, input, ...isWhole && { replaces: paths } };
  }
  // A deletion is judged as the command that would do the same.
  if (path && name === "Delete") {
    return { kind: "shell", command: `rm -r -- ${quoteWord(resolve(cwd, path))}`, dialect: "bash" };
  }
  return unknownTool(name.replace(/^MCP:/, ""), input, cwd);
}
