import * as v from "valibot";
import type { ToolResult } from "../../lib/model/event.ts";
import { headOf, linesFromEnd, linesNearEnds } from "../../lib/base/json_lines.ts";
import { firstMatch, lenient, optionalText } from "../common/payload.ts";

// The first line runs to many kilobytes of instructions; the fields that we need stand before them.
const META_BYTES = 8 * 1024;

/** Neither the payload nor the environment tells `codex exec` from the terminal app. The transcript's first line does. */
export function isInteractive(transcript: string | undefined): boolean {
  const [meta = ""] = headOf(transcript ?? "", META_BYTES).split("\n", 1);
  const field = (name: string): string | undefined => new RegExp(`"${name}":\\s*"([^"]*)"`).exec(meta)?.[1];
  return ["cli", "vscode"].includes(field("source") ?? "") && (field("thread_source") ?? "user") === "user";
}

/**
 * The transcript gets a line when a command ends, whether or not the model is still polling it. Its times do not say
 * when an approved command began: `started_at_ms` is before the dialog, and `duration` misses the first moments.
 */
export function resultOf(transcript: string, callId: string): ToolResult | undefined {
  const item = v.object({
    type: v.literal("CommandExecution"),
    id: v.literal(callId),
    exit_code: v.number(),
    aggregated_output: optionalText,
  });
  const schema = v.object({ type: v.literal("event_msg"), payload: v.object({ item }) });
  const found = firstMatch(schema, linesFromEnd(transcript, JSON.stringify(callId)))?.payload.item;
  if (!found) return undefined;
  const { exit_code: exitCode, aggregated_output: output } = found;
  // -1 is a command that Codex ended itself.
  return { status: exitCode === 0 ? "ok" : exitCode < 0 ? "interrupted" : "failed", exitCode, output };
}

/** The folders of `--add-dir`, and the writable roots in the user's sandbox settings. */
export function addedDirs(transcript: string): string[] {
  const dirs = lenient(v.array(v.string()));
  const meta = v.object({ type: v.literal("session_meta"), payload: v.object({ runtime_workspace_roots: dirs }) });
  const turn = v.object({
    type: v.literal("turn_context"),
    payload: v.object({ sandbox_policy: v.object({ writable_roots: dirs }) }),
  });
  return [
    ...firstMatch(meta, linesNearEnds(transcript, '"session_meta"'))?.payload.runtime_workspace_roots ?? [],
    ...firstMatch(turn, linesFromEnd(transcript, '"turn_context"'))?.payload.sandbox_policy.writable_roots ?? [],
  ];
}

export function contextUsed(transcript: string): number | undefined {
  const info = v.object({
    last_token_usage: v.object({ total_tokens: v.number() }),
    model_context_window: v.pipe(v.number(), v.minValue(1)),
  });
  const found = firstMatch(v.object({ payload: v.object({ info }) }), linesFromEnd(transcript, '"token_count"'))
    ?.payload.info;
  return found && found.last_token_usage.total_tokens / found.model_context_window;
}
