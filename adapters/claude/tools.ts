import * as v from "valibot";
import { CUT_MARK, type Tool, type ToolCall, type ToolResult } from "../../lib/model/event.ts";
import { readCard } from "../common/card.ts";
import { branchOf } from "../../lib/git/branch.ts";
import { gitTopLevel } from "../../lib/base/project_root.ts";
import { quoteWord } from "../../lib/shell/quote.ts";
import { fileEdit, inertTool, lenient, match, optionalText, read, readToolCall } from "../common/payload.ts";
import { unknownTool } from "../common/unknown_tool.ts";
import { worktreeRemoval } from "../common/worktree.ts";

export const PICKER = "AskUserQuestion";

/** A subagent's own calls come as events of their own. */
const INERT =
  /^(?:Read|Glob|Grep|LS|LSP|NotebookRead|Web(?:Fetch|Search)|Todo\w+|Task\w*|Agent|Skill|ToolSearch|(?:Enter|Exit)PlanMode|BashOutput|Kill\w+|Cron\w+|Schedule\w+|Send\w+|Team\w+|Sleep|Workflow|(?:List|Read)McpResource\w*)$/;

export function readCall(payload: unknown, cwd: string): ToolCall {
  return readToolCall(payload, (name, input) => toolOf(name, input, cwd));
}

/** A skill's inline command. No event tells its end, so it is only judged, and is never a test run. */
export function readSkillCommand(payload: unknown, cwd: string): ToolCall {
  return readToolCall(payload, (name, input) => {
    const tool = toolOf(name, input, cwd);
    if (tool.kind !== "shell") return { kind: "inert" };
    const command = tool.dialect === "bash" ? tool.command : `pwsh -Command ${quoteWord(tool.command)}`;
    return { kind: "other", acts: false, paths: [], command, endUnseen: true };
  });
}

/** PostToolUse is no pass by itself: it also fires for work sent to the background, and for a "benign" status 1. */
export function resultOf(payload: unknown): ToolResult {
  const response = v.object({
    stdout: optionalText,
    stderr: optionalText,
    interrupted: lenient(v.boolean()),
    backgroundTaskId: optionalText,
    taskId: optionalText,
    timeoutMs: lenient(v.number()),
    isAsync: lenient(v.boolean()),
    status: optionalText,
    returnCodeInterpretation: optionalText,
    persistedOutputPath: optionalText,
  });
  const fields = match(v.object({ tool_response: response }), payload)?.tool_response;
  if (fields?.backgroundTaskId || fields?.isAsync) return { status: "running", taskId: fields.backgroundTaskId };
  // Monitor answers when its command starts, and so does a workflow.
  if (fields?.taskId && (fields.timeoutMs !== undefined || fields.status === "async_launched")) {
    return { status: "running", taskId: fields.taskId };
  }
  // A long output is sent without its end, and with no mark of the cut.
  const outputFile = fields?.persistedOutputPath;
  const output = [fields?.stdout, outputFile && CUT_MARK, fields?.stderr].filter(Boolean).join("\n");
  const said = outputFile ? { output, outputFile } : { output };
  if (fields?.interrupted) return { status: "interrupted", ...said };
  return fields?.returnCodeInterpretation ? { status: "failed", exitCode: 1, ...said } : { status: "ok", ...said };
}

export function failureOf(payload: unknown): ToolResult {
  const { error = "", is_interrupt } = read(
    v.object({ error: optionalText, is_interrupt: lenient(v.boolean()) }),
    payload,
  );
  const code = /^Exit code (\d+)/.exec(error)?.[1];
  return { status: is_interrupt ? "interrupted" : "failed", exitCode: code ? Number(code) : undefined, output: error };
}

function toolOf(name: string, input: unknown, cwd: string): Tool {
  switch (name) {
    case "Bash":
    case "PowerShell":
    case "Monitor": {
      const command = match(v.object({ command: v.string() }), input)?.command;
      const dialect = name === "PowerShell" ? "powershell" : "bash";
      if (command !== undefined) return { kind: "shell", command, dialect };
      // A shell call can repeat an earlier one without naming it, so it may have run anything.
      return name === "Monitor" ? { kind: "inert" } : { kind: "other", acts: true, paths: [] };
    }
    case "Write":
    case "Edit":
    case "MultiEdit":
      return fileEdit("file_path", input, cwd, name === "Write");
    case "NotebookEdit":
      return fileEdit("notebook_path", input, cwd, false);
    case PICKER:
      return readCard(input);
    case "CronCreate":
    case "ScheduleWakeup":
    case "SendMessage": {
      const fields = match(v.object({ prompt: optionalText, message: optionalText, content: optionalText }), input);
      const text = fields?.prompt ?? fields?.message ?? fields?.content ?? "";
      const to = name === "SendMessage" ? "another" : "itself";
      return { kind: "inert", acts: name === "CronCreate", relays: { text, to } };
    }
    case "ExitWorktree":
      return exitWorktree(input, cwd);
    default:
      return INERT.test(name)
        ? inertTool(name === "Read", input, cwd)
        : unknownTool(name.split("__").at(-1)!, input, cwd, name);
  }
}

/** Without `discard_changes`, the host refuses to remove a worktree that has changes or commits of its own. */
function exitWorktree(input: unknown, cwd: string): Tool {
  const fields = match(v.object({ action: v.literal("remove"), discard_changes: lenient(v.boolean()) }), input);
  const top = fields && gitTopLevel(cwd);
  if (!top) return { kind: "other", acts: false, paths: [] };
  return worktreeRemoval(top, fields.discard_changes === true, branchOf(top));
}

/** The picker's input with `note` under its first question. An option's preview would cost the whole card. */
export function cardWithNote(payload: unknown, note: string): object {
  const input = v.looseObject({ questions: v.array(v.looseObject({ question: v.string() })) });
  const { tool_input: card } = read(v.object({ tool_input: input }), payload);
  return {
    ...card,
    questions: card.questions.map((one, index) => index === 0 ? { ...one, question: `${one.question}\n${note}` } : one),
  };
}
