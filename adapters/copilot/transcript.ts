import * as v from "valibot";
import { linesFromEnd } from "../../lib/base/json_lines.ts";
import { pause } from "../../lib/base/stdio.ts";
import type { ToolResult } from "../../lib/model/event.ts";
import { firstMatch, lenient, match, optionalText } from "../common/payload.ts";
import { shellResultIn } from "./tools.ts";

const SHELLS_BYTES = 2 * 1024 * 1024;
const MODE_BYTES = 32 * 1024 * 1024;
const WRITE_WAIT_MS = 3_000;

/** The host writes its transcript about 100 ms late. This waits for the line about the event in `payload`. */
export function catchUp(transcript: string, hookType: string, payload: unknown): void {
  const sentAt = Date.parse(match(v.object({ timestamp: v.string() }), payload)?.timestamp ?? "");
  const schema = v.object({ type: v.literal("hook.start"), timestamp: v.string() });
  const deadline = Math.min(sentAt, Date.now()) + WRITE_WAIT_MS;
  while (Date.now() < deadline) {
    const line = firstMatch(schema, linesFromEnd(transcript, `"hookType":"${hookType}"`, 256 * 1024));
    if (line && Date.parse(line.timestamp) >= sentAt) return;
    pause(10);
  }
}

/** The main agent's last message, if nothing was to follow it. A subagent's lines name it. */
export function lastAnswer(transcript: string): { text?: string; completesTask?: boolean } {
  const request = v.object({ name: optionalText, arguments: v.optional(v.unknown()) });
  const schema = v.object({
    type: v.picklist(["assistant.message", "user.message"]),
    agentId: v.optional(v.never()),
    data: v.object({ content: optionalText, toolRequests: lenient(v.array(request)) }),
  });
  const last = firstMatch(schema, linesFromEnd(transcript, '.message"'));
  if (last?.type !== "assistant.message") return {};
  const { content, toolRequests = [] } = last.data;
  if (toolRequests.length === 0) return { text: content };
  // In autopilot the answer is the summary of this call. VS Code keeps a call's arguments as JSON text.
  const completion = toolRequests.find(({ name }) => name === "task_complete");
  const fields = v.object({ summary: v.string() });
  const summary = match(v.union([fields, v.pipe(v.string(), v.parseJson(), fields)]), completion?.arguments)?.summary;
  return completion ? { text: [content, summary].filter(Boolean).join("\n\n"), completesTask: true } : {};
}

/** There the host starts turn after turn by itself, and refuses what it would ask about. */
export function isInAutopilot(transcript: string): boolean {
  const schema = v.object({
    type: v.picklist(["session.mode_changed", "user.message"]),
    data: v.object({ newMode: optionalText, agentMode: optionalText }),
  });
  const { newMode, agentMode } = firstMatch(schema, linesFromEnd(transcript, 'Mode":"autopilot"', MODE_BYTES))?.data ??
    {};
  return (newMode ?? agentMode) === "autopilot";
}

/** The latest that was said of each shell, by its id: a tool's result, or the notice that it has ended. */
export function shellResults(transcript: string): Map<string, ToolResult> {
  const schema = v.object({
    type: v.picklist(["tool.execution_complete", "system.notification"]),
    data: v.object({ content: optionalText, result: v.optional(v.object({ content: v.string() })) }),
  });
  const results = new Map<string, ToolResult>();
  for (const line of linesFromEnd(transcript, "d: ", SHELLS_BYTES)) {
    const data = match(schema, line)?.data;
    const result = data?.result ? shellResultIn(data.result.content) : endIn(data?.content ?? "");
    if (result.taskId && !results.has(result.taskId)) results.set(result.taskId, result);
  }
  return results;
}

function endIn(notice: string): ToolResult {
  // The notice quotes the agent's description first, so the last such words are the host's.
  const [, taskId, words = ""] = /^[^]*\(shellId: ([^)\s]+)\) has (.*)/.exec(notice) ?? [];
  const code = /^exited with exit code (-?\d+)/.exec(words)?.[1] ??
    (/^completed successfully/.test(words) ? 0 : undefined);
  const exitCode = code === undefined ? undefined : Number(code);
  return { status: exitCode === undefined ? "unknown" : exitCode === 0 ? "ok" : "failed", exitCode, taskId };
}

/** The error that ended the last turn. No stop follows one. */
export function lastError(transcript: string): string | undefined {
  const schema = v.object({
    type: v.picklist(["session.error", "user.message", "assistant.message"]),
    data: v.object({ message: optionalText }),
  });
  const last = firstMatch(schema, linesFromEnd(transcript, '"type"', 256 * 1024));
  return last?.type === "session.error" ? last.data.message ?? "an error" : undefined;
}

export function compactedAt(transcript: string): number | undefined {
  const schema = v.object({ type: v.literal("session.compaction_complete"), timestamp: v.string() });
  const line = firstMatch(schema, linesFromEnd(transcript, "session.compaction_complete"));
  return Date.parse(line?.timestamp ?? "") || undefined;
}
