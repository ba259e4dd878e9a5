import * as v from "valibot";
import type { CardQuestion, Tool, ToolCall, ToolResult } from "../../lib/model/event.ts";
import { patchTool } from "../common/patch.ts";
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

export const PICKER = "AskUserQuestion";

/** `sql` works on the session's own scratch database. A subagent's calls come as events of their own. */
const INERT =
  /^(?:Read|view|Grep|grep|rg|Glob|glob|Web(?:Fetch|Search)|web_\w+|Agent|Task|task|TodoWrite|update_todo|[Ss]kill|(?:session_store_)?sql|(?:read|stop|list)_(?:bash|powershell)|(?:read|write)_agent|list_agents|fetch_copilot_cli_documentation|report_intent|task_complete|exit_plan_mode|lsp|AskUserQuestion)$/;

export function readCall(payload: unknown, cwd: string): ToolCall {
  return readToolCall(payload, (name, input) => toolOf(name, input, cwd));
}

export function resultOf({ tool }: ToolCall, payload: unknown): ToolResult {
  const schema = v.object({ tool_result: v.object({ result_type: optionalText, text_result_for_llm: optionalText }) });
  const { result_type: type, text_result_for_llm: text = "" } = match(schema, payload)?.tool_result ?? {};
  return tool.kind === "shell" ? shellResultIn(text) : { status: type === "success" ? "ok" : "failed" };
}

/** A command that failed is a "success" too. Only the last line of its result tells. */
export function shellResultIn(text: string): ToolResult {
  const start = text.trimEnd().lastIndexOf("\n") + 1;
  const last = text.slice(start).trimEnd();
  const [, taskId, words = ""] = /^<(?:[a-z ]* )?(?:shellId|id): ([^\s>]+)(.*)>$/.exec(last) ?? [];
  if (taskId === undefined) return { status: "unknown", output: text };
  const code = /^ completed with exit code (-?\d+)$/.exec(words)?.[1];
  if (code === undefined) {
    const isRunning = /started in .*background|running|waiting/.test(last);
    return {
      status: /^ (?:was |has been )?stopped/.test(words) ? "interrupted" : isRunning ? "running" : "unknown",
      taskId,
    };
  }
  const outputFile = /^Output too large.*Saved to: (.+)/.exec(text)?.[1];
  return {
    status: code === "0" ? "ok" : "failed",
    exitCode: Number(code),
    output: text.slice(0, start),
    outputFile,
    taskId,
  };
}

/** The picker is a form. Each of its fields is a question. */
export function readForm(input: unknown): Tool {
  const titled = v.array(v.object({ const: v.unknown(), title: optionalText }));
  const choices = { enum: lenient(v.array(v.string())), oneOf: lenient(titled), anyOf: lenient(titled) };
  const field = v.object({ title: optionalText, ...choices, items: lenient(v.object(choices)) });
  const schema = v.object({
    message: optionalText,
    requestedSchema: lenient(v.object({ properties: v.record(v.string(), field) })),
  });
  const { message = "", requestedSchema } = match(schema, input) ?? {};
  const fields = Object.entries(requestedSchema?.properties ?? { answer: {} as v.InferOutput<typeof field> });
  const questions = fields.map(([name, { title = name, items, ...own }], at): CardQuestion => {
    const { enum: names = [], oneOf, anyOf } = items ?? own;
    const labels = (oneOf ?? anyOf)?.map((one) => one.title ?? String(one.const)) ?? names;
    return {
      question: fields.length === 1 ? message || title : at === 0 ? `${message} ${title}` : title,
      header: title,
      options: labels.map((label) => ({ label, description: "" })),
      multiSelect: items !== undefined,
      openEnded: labels.length === 0,
    };
  });
  return { kind: "picker", questions };
}

function toolOf(name: string, input: unknown, cwd: string): Tool {
  if (/^(?:bash|powershell)$/i.test(name)) return shellTool(input);
  if (name === "manage_schedule") {
    const text = fieldOf(input, "prompt");
    return { kind: "inert", ...typeof text === "string" && { acts: true, relays: { text, to: "itself" } } };
  }
  const schema = v.object({ command: optionalText, input: optionalText, patch: optionalText, path: optionalText });
  const fields = match(schema, input);
  if (/^(?:Write|Edit|create|edit|apply_patch|str_replace_editor)$/.test(name)) {
    const patch = typeof input === "string" ? input : fields?.input ?? fields?.patch;
    if (patch !== undefined && !fields?.path) return patchTool(patch, input, cwd);
    if (fields?.command === "view") return inertTool(true, input, cwd);
    return fileEdit("path", input, cwd, /^(?:Write|create)$/.test(fields?.command ?? name));
  }
  // An MCP tool is named SERVER-TOOL.
  return INERT.test(name)
    ? inertTool(name === "Read" || name === "view", input, cwd)
    : unknownTool(name.split("-").at(-1)!, input, cwd, name);
}
