import { basename, join } from "node:path";
import { CUT_MARK, type ToolResult } from "../../lib/model/event.ts";
import type { Json, PastHappening, PastReader, PastStep } from "../../lib/model/past.ts";
import { pastCall, REFUSED, stepsIn, textOf } from "../common/past.ts";
import { promptOf } from "./events.ts";
import { userDir } from "./paths.ts";
import { readCall } from "./tools.ts";

/** What the user's own commands leave in the conversation. */
const OF_THE_USERS_SHELL = /^\s*<(?:local-command|bash-(?:input|stdout))/;
const BOOKKEEPING = /^(?:summary|file-history-snapshot)$/;

export const past: PastReader = {
  places: (env) => [join(userDir(env), "projects")],
  ofRecord({ type, sessionId, message, provenance }, file) {
    if (provenance !== undefined || message?.parts !== undefined || typeof type !== "string") return undefined;
    const isSubagent = /[\\/]subagents[\\/]|[\\/]agent-\w+\.jsonl$/.test(file);
    const ownName = /^[\da-f-]{36}\.jsonl$/.test(basename(file)) && (sessionId || BOOKKEEPING.test(type));
    const session = ownName && !isSubagent ? basename(file, ".jsonl") : sessionId;
    return typeof session === "string" ? { session, isSubagent, steps: () => stepsOf(file, isSubagent) } : undefined;
  },
};

function stepsOf(file: string, isSubagent: boolean): Iterable<PastStep> {
  const open = new Map<string, Json>();
  return stepsIn(file, function* (record) {
    const { type, message, cwd, uuid: key, attachment } = record;
    if (attachment?.type === "queued_command") yield { ...typed(textOf(attachment.prompt)), cwd, key };
    if (!message || (record.isSidechain && !isSubagent)) return;
    const blocks: Json[] = Array.isArray(message.content) ? message.content : [];
    if (type === "assistant") {
      if (record.isApiErrorMessage) yield { kind: "interrupt" };
      if (message.model === "<synthetic>") return;
      for (const block of blocks) {
        if (block.type === "text") {
          yield { kind: "words", text: block.text, message: message.id, model: message.model, cwd, key };
        }
        if (block.type !== "tool_use") continue;
        // A call that never got its result still shows that the words before it were no answer.
        yield { kind: "words", text: "" };
        // That tool asks the disk which worktree it is in.
        if (block.name !== "ExitWorktree") open.set(block.id, { ...block, cwd, model: message.model });
      }
    }
    if (type !== "user") return;
    const results = blocks.filter((block) => block.type === "tool_result");
    for (const block of results) {
      const use = open.get(block.tool_use_id);
      if (open.delete(block.tool_use_id)) {
        yield { ...callOf(use, block, record.toolUseResult), cwd: use.cwd, model: use.model };
      }
    }
    const text = results.length > 0 || record.isCompactSummary ? "" : textOf(message.content);
    if (text.startsWith("[Request interrupted")) yield { kind: "interrupt" };
    else if (text.startsWith("Stop hook feedback:")) yield { kind: "wake", finished: [] };
    else if (text !== "" && !record.isMeta && !OF_THE_USERS_SHELL.test(text)) yield { ...typed(text), cwd, key };
  });
}

function typed(prompt: string): PastHappening {
  return promptOf({ prompt }) as PastHappening;
}

function callOf(use: Json, { content, is_error: failed }: Json, details: Json): PastHappening {
  const [call, response] = [pastCall(readCall, use, use.cwd ?? "/"), textOf(content)];
  const original = details?.type === "create" ? null : details?.originalFile ?? undefined;
  const result = call.tool.kind === "shell"
    ? shellResult(response, failed, details)
    : { status: failed ? "failed" : "ok" } as const;
  return {
    kind: "call",
    call,
    result,
    response,
    original,
    delegates: /^(?:Task|Agent|Workflow|SendMessage)$/.test(use.name),
  };
}

function shellResult(output: string, failed: boolean, details: Json): ToolResult {
  const taskId = details?.backgroundTaskId ?? /^Command running in background with ID: (\w+)/.exec(output)?.[1];
  if (taskId) return { status: "running", taskId };
  const code = failed && /^(?:Error: )?Exit code (\d+)/.exec(output)?.[1];
  if (code && /^.*\n\[Request interrupted/.test(output)) return { status: "interrupted", output };
  if (code) return { status: "failed", exitCode: Number(code), output };
  if (failed) return REFUSED;
  if (details?.interrupted) return { status: "interrupted", output };
  // The model got only the start of a long output, and its end is in a file of its own.
  const shown = output.startsWith("<persisted-output>") ? `${details?.stdout ?? output}\n${CUT_MARK}` : output;
  return details?.returnCodeInterpretation
    ? { status: "failed", exitCode: 1, output }
    : { status: "ok", output: shown };
}
