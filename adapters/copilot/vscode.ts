// VS Code's own agent. This follows its source, and has never been run against it.
import { resolve } from "node:path";
import * as v from "valibot";
import type { Adapter } from "../../lib/model/adapter.ts";
import type { Happening, Sender, Tool, ToolResult } from "../../lib/model/event.ts";
import { patchTool } from "../common/patch.ts";
import {
  fieldOf,
  fileEdit,
  inertTool,
  read,
  readEvent,
  readToolCall,
  sessionStartOf,
  shellTool,
} from "../common/payload.ts";
import { unknownTool } from "../common/unknown_tool.ts";
import { lastAnswer } from "./transcript.ts";

const INERT =
  /^(?:read_\w+|get_\w+|list_\w+|\w+_search|search_\w+|view_image|fetch_webpage|github_repo|memory|manage_todo_list|kill_terminal|terminal_\w+|test_failure|runSubagent|task_complete)$/;

/** The CLI gives a call no id, and keeps its transcripts in files of one name. */
export function isFromVsCode(payload: unknown): boolean {
  const transcript = fieldOf(payload, "transcript_path");
  return fieldOf(payload, "tool_use_id") !== undefined ||
    (typeof transcript === "string" && /[\\/]transcripts[\\/][^\\/]+$/.test(transcript));
}

export const vsCode: Pick<Adapter, "parse" | "capabilities" | "replacesOutput" | "locate" | "render"> = {
  parse(payload) {
    const event = readEvent(payload, happeningOf);
    return event && { ...event, inEditor: true };
  },
  // Where tools are approved in advance, "ask" may show no dialog. A refusal with a code always holds.
  capabilities: ({ kind }) => ({
    attended: true,
    blockKeepsAnswer: true,
    canAsk: false,
    dropsContext: kind === "stop",
  }),
  replacesOutput: () => false,
  locate: () => ({ env: {} }),
  render: ({ decision, toAgent, toUser }, { name }) => ({
    ...toUser && { systemMessage: toUser },
    ...(decision || toAgent) && {
      hookSpecificOutput: {
        hookEventName: name,
        ...decision?.kind === "block"
          ? { decision: "block", reason: decision.reason }
          : decision && { permissionDecision: decision.kind, permissionDecisionReason: decision.reason },
        ...toAgent && { additionalContext: toAgent },
      },
    },
  }),
};

function happeningOf({ name, cwd, transcript = "" }: Sender, payload: unknown): Happening | undefined {
  switch (name) {
    case "SessionStart":
      return sessionStartOf(payload);
    case "UserPromptSubmit":
      return { kind: "prompt", text: read(v.object({ prompt: v.string() }), payload).prompt };
    case "PreToolUse":
    case "PostToolUse": {
      const call = readToolCall(payload, (tool, input) => toolOf(tool, input, cwd));
      if (name === "PreToolUse") return { kind: "tool-start", call };
      const response = fieldOf(payload, "tool_response");
      const result = call.tool.kind === "shell"
        ? shellResult(payload, String(response ?? ""))
        : { status: "ok" } as const;
      return { kind: "tool-end", call, result, response };
    }
    case "SubagentStop":
      return { kind: "subagent-stop" };
    case "Stop":
      // The host writes its transcript out before it starts a hook.
      return { kind: "stop", answer: lastAnswer(transcript).text, background: [] };
    default:
      return undefined;
  }
}

/** A status is given only for a failure, and only where the terminal can tell it. */
function shellResult(payload: unknown, output: string): ToolResult {
  const code = [...output.slice(-2000).matchAll(/^Command exited with code (\d+)/gm)].at(-1)?.[1];
  if (code !== undefined) return { status: "failed", exitCode: Number(code), output };
  const input = fieldOf(payload, "tool_input");
  const isLeftRunning = fieldOf(input, "isBackground") === true || fieldOf(input, "mode") === "async" ||
    /terminal (?:with )?ID\b|timed out|still running/i.test(output.slice(0, 500));
  return isLeftRunning ? { status: "unknown" } : { status: "ok", unsure: true, output };
}

function toolOf(name: string, input: unknown, cwd: string): Tool {
  switch (name) {
    case "run_in_terminal":
    case "send_to_terminal":
      return shellTool(input);
    case "create_and_run_task":
      return unknownTool("run_command", fieldOf(input, "task"), cwd);
    case "create_file":
    case "replace_string_in_file":
    case "insert_edit_into_file":
    case "edit_notebook_file":
      return fileEdit("filePath", input, cwd, name === "create_file");
    case "multi_replace_string_in_file": {
      const { replacements } = read(v.object({ replacements: v.array(v.object({ filePath: v.string() })) }), input);
      return { kind: "edit", paths: [...new Set(replacements.map(({ filePath }) => resolve(cwd, filePath)))], input };
    }
    case "apply_patch":
      return patchTool(read(v.object({ input: v.string() }), input).input, input, cwd);
    default:
      return INERT.test(name)
        ? inertTool(name === "read_file", input, cwd)
        : unknownTool(name.replace(/^mcp_[^_]*_/, ""), input, cwd, name);
  }
}
