import { join } from "node:path";
import * as v from "valibot";
import type { Env } from "../../lib/base/paths.ts";
import { gitTopLevel } from "../../lib/base/project_root.ts";
import { CUT_MARK, type Dialect, type Tool, type ToolCall, type ToolResult } from "../../lib/model/event.ts";
import {
  fieldOf,
  fileEdit,
  inertTool,
  lenient,
  match,
  optionalText,
  readToolCall,
  shellTool,
} from "../common/payload.ts";
import { unknownTool } from "../common/unknown_tool.ts";
import { worktreeRemoval } from "../common/worktree.ts";
import { backgroundIdIn } from "./background.ts";

export const PICKER = "ask_user_question";

/** A subagent's own calls come as events of their own. */
const INERT =
  /^(?:read_\w+|list_\w+|glob|grep_search|lsp|web_\w+|todo_write|save_memory|agent|skill|tool_search|task_\w+|team_\w+|cron_\w+|\w+_goal|(?:enter|exit)_plan_mode|report_findings|ask_user_question)$/;

export function readCall(payload: unknown, cwd: string): ToolCall {
  return readToolCall(payload, (name, input) => toolOf(name, input, cwd));
}

/** The event does not say how a command ended: a `grep` that finds nothing is no failure to the host. */
export function resultOf({ tool }: ToolCall, payload: unknown): ToolResult {
  const schema = v.object({
    tool_response: lenient(v.object({ llmContent: optionalText })),
    error: optionalText,
    is_interrupt: lenient(v.boolean()),
  });
  const { tool_response: response, error, is_interrupt: wasInterrupted } = match(schema, payload) ?? {};
  if (wasInterrupted) return { status: "interrupted" };
  if (tool.kind !== "shell") return { status: error === undefined ? "ok" : "failed" };
  return shellResultIn(error ?? response?.llmContent ?? "", tool.command);
}

/** On Windows it is Git Bash if the host was started there, and otherwise the system's shell. */
export function dialectOn(platform: string, { MSYSTEM = "", TERM = "", ComSpec = "" }: Env): Dialect {
  if (platform !== "win32" || /^(?:MINGW|MSYS)/.test(MSYSTEM) || /msys|cygwin/.test(TERM)) return "bash";
  return /(?:powershell|pwsh)\.exe$/i.test(ComSpec) ? "powershell" : "cmd";
}

function shellResultIn(text: string, command: string): ToolResult {
  const taskId = backgroundIdIn(text);
  if (taskId) return { status: "running", taskId };
  // The host's own lines come last, so a command that prints the like cannot pass for them.
  const end = text.lastIndexOf("\nExit Code: ");
  const [, code, signal] = /^\nExit Code: (\S+)\nSignal: (\S+)\nProcess Group PGID: /.exec(text.slice(end)) ?? [];
  if (code === undefined) {
    return { status: /^Command (?:was cancelled|timed out)/.test(text) ? "interrupted" : "unknown" };
  }
  // The result repeats the command, whose words are not its output.
  const echo = `Command: ${command}\nDirectory: `;
  const from = text.indexOf("\nOutput: ", text.includes(echo) ? text.indexOf(echo) + echo.length : 0);
  const output = text.slice(from + "\nOutput: ".length, end).replace(/\nError: \(none\)$/, "")
    .replace("... [CONTENT TRUNCATED] ...", CUT_MARK);
  if (signal !== "(none)" || !/^-?\d+$/.test(code)) return { status: "interrupted", output };
  return { status: code === "0" ? "ok" : "failed", exitCode: Number(code), output };
}

function toolOf(name: string, input: unknown, cwd: string): Tool {
  switch (name) {
    case "run_shell_command":
    case "monitor":
      return shellTool(input, dialectOn(process.platform, process.env));
    case "write_file":
    case "edit":
      return fileEdit("file_path", input, cwd, name === "write_file");
    case "exit_worktree": {
      const fields = match(v.object({ name: v.string(), action: v.literal("remove") }), input);
      if (!fields) return { kind: "inert" };
      const repo = (gitTopLevel(cwd) ?? cwd).replace(/[\\/]\.qwen[\\/]worktrees[\\/].*/, "");
      const force = String(fieldOf(input, "discard_changes")) === "true";
      return worktreeRemoval(join(repo, ".qwen", "worktrees", fields.name), force, `worktree-${fields.name}`);
    }
    case "notebook_edit":
      return fileEdit("notebook_path", input, cwd, false);
    case "cron_create":
    case "loop_wakeup":
    case "send_message": {
      const fields = match(v.object({ prompt: optionalText, message: optionalText }), input);
      const relays = {
        text: fields?.prompt ?? fields?.message ?? "",
        to: name === "send_message" ? "another" : "itself",
      } as const;
      return { kind: "inert", acts: name === "cron_create", relays };
    }
    default:
      return INERT.test(name)
        ? inertTool(name.startsWith("read_"), input, cwd)
        : unknownTool(name.split("__").at(-1)!, input, cwd, name);
  }
}
