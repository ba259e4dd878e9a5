import * as v from "valibot";
import { isRecord } from "../../lib/base/is_record.ts";
import type { Tool, ToolCall, ToolResult } from "../../lib/model/event.ts";
import { readCard } from "../common/card.ts";
import { patchTool } from "../common/patch.ts";
import { fileEdit, inertTool, lenient, optionalText, read, readToolCall, shellTool } from "../common/payload.ts";
import { unknownTool } from "../common/unknown_tool.ts";

export const PICKER = "question";

/** A subagent's own calls come as events of their own. */
const INERT =
  /^(?:read|list|glob|grep|lsp|task|subagent|skill|todo(?:read|write)|web(?:fetch|search)|codesearch|plan_(?:enter|exit)|invalid)$/;

export function readCall(payload: unknown, cwd: string): ToolCall {
  return readToolCall(payload, (name, input) => toolOf(name, input, cwd));
}

/** A command that was aborted or timed out has no exit code. */
export function resultOf({ tool }: ToolCall, payload: unknown): ToolResult {
  if (tool.kind !== "shell") return { status: "ok" };
  const schema = v.object({ output: optionalText, exit_code: lenient(v.number()), output_path: optionalText });
  const { output, exit_code: exitCode, output_path: outputFile } = read(schema, payload);
  return {
    status: exitCode === undefined ? "interrupted" : exitCode === 0 ? "ok" : "failed",
    exitCode,
    output,
    outputFile,
  };
}

function toolOf(name: string, input: unknown, cwd: string): Tool {
  switch (name) {
    case "bash":
    case "shell":
      return shellTool(input);
    case "write":
    case "edit":
    case "multiedit":
      return fileEdit(isRecord(input) && "path" in input ? "path" : "filePath", input, cwd, name === "write");
    case "apply_patch":
      return patchTool(read(v.object({ patchText: v.string() }), input).patchText, input, cwd);
    case PICKER: {
      const { questions } = read(v.object({ questions: v.array(v.looseObject({})) }), input);
      return readCard({ questions: questions.map((question) => ({ ...question, multiSelect: question.multiple })) });
    }
    default:
      // An MCP tool is named SERVER_TOOL.
      return INERT.test(name)
        ? inertTool(name === "read", input, cwd)
        : unknownTool(name.replace(/^[^_]*_/, ""), input, cwd, name);
  }
}
