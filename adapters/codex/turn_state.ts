// What Codex does with no hook event: it gives up on an error, pursues a goal, or asks about a plan.
import * as v from "valibot";
import { linesFromEnd } from "../../lib/base/json_lines.ts";
import type { Sighting } from "../../lib/model/attention.ts";
import type { Session } from "../../lib/model/session.ts";
import { firstMatch, lenient, match, optionalText } from "../common/payload.ts";

/** The board reads no further back. A turn that has written more has fired events too. */
const RECENT_BYTES = 256 * 1024;
/** Of a turn that is known to run, only the end is news, and that would be among the last lines. */
const ENDING_BYTES = 32 * 1024;
/** A session's first turn starts a moment before its SessionStart. */
const STARTING_MS = 10_000;
const PLAN_DIALOG = /Implement this plan\?/;

const boundary = v.object({
  timestamp: optionalText,
  type: v.literal("event_msg"),
  payload: v.object({
    type: v.picklist(["task_started", "task_complete", "turn_aborted"]),
    turn_attribution: lenient(v.object({ turn_trigger: optionalText })),
    error: lenient(v.object({ message: optionalText, codex_error_info: v.optional(v.unknown()) })),
  }),
});
const goalUpdate = v.object({
  payload: v.object({ type: v.literal("thread_goal_updated"), goal: v.object({ status: v.string() }) }),
});

export function sighting(session: Session, screen: () => string | undefined): Sighting | undefined {
  const { transcript = "", attention: { phase, items }, turn, movedAt, fired } = session;
  const last = lastBoundary(transcript, phase === "working" ? ENDING_BYTES : RECENT_BYTES);
  const at = Date.parse(last?.timestamp ?? "");
  if (last?.payload.type === "task_started" && at > (fired.SessionStart ?? 0) - STARTING_MS) {
    const isGoal = last.payload.turn_attribution?.turn_trigger === "goal";
    if (isGoal && (phase !== "interrupted" || at > movedAt)) return { state: "working", cause: "goal" };
    if (at > movedAt) return { state: "working" };
  }
  const error = errorOf(last);
  if (error && !(at < turn.promptedAt)) return { state: "stale", cause: "api-error", why: error };
  if (!items.some(({ reason }) => reason === "plan")) return undefined;
  // Esc closes the dialog and leaves no trace but on the screen.
  const isOpen = last?.payload.type === "task_started" || PLAN_DIALOG.test(screen() ?? "Implement this plan?");
  return isOpen ? { state: "needs-input", cause: "plan" } : undefined;
}

/** The error that ended the latest turn. */
export function lastError(transcript: string): string | undefined {
  return errorOf(lastBoundary(transcript, RECENT_BYTES));
}

/** The plan that the turn which is now stopping has proposed. */
export function proposedPlan(transcript: string): string | undefined {
  const plan = v.object({ payload: v.object({ item: v.object({ type: v.literal("Plan"), text: v.string() }) }) });
  for (const line of linesFromEnd(transcript, '"event_msg"', RECENT_BYTES)) {
    const text = match(plan, line)?.payload.item.text;
    if (text !== undefined || match(boundary, line)?.payload.type === "task_started") return text;
  }
  return undefined;
}

/** Whether a goal began the turn which is now stopping, and nothing in the turn has ended that goal. */
export function pursuesGoal(transcript: string): boolean {
  if (lastBoundary(transcript)?.payload.turn_attribution?.turn_trigger !== "goal") return false;
  const call = v.object({ payload: v.object({ call_id: v.string(), name: v.string(), input: optionalText }) });
  for (const line of linesFromEnd(transcript, "goal")) {
    if (match(boundary, line)?.payload.type === "task_started") break;
    const status = match(goalUpdate, line)?.payload.goal.status;
    const called = match(call, line)?.payload;
    if ((status && status !== "active") || /\bupdate_goal\b/.test(`${called?.name} ${called?.input}`)) return false;
  }
  return true;
}

/** With `--approve-for-me` a model answers each permission request, and no person is asked. */
export function isReviewedByModel(transcript: string): boolean {
  const settings = v.object({ approvals_reviewer: v.string() });
  const schema = v.object({ payload: v.union([settings, v.object({ thread_settings: settings })]) });
  const found = firstMatch(schema, linesFromEnd(transcript, '"approvals_reviewer"'))?.payload;
  return (found && ("thread_settings" in found ? found.thread_settings : found))?.approvals_reviewer === "auto_review";
}

/** Whether the last call of this turn was refused at its dialog. */
export function endsDeclined(transcript: string, turn: string): boolean {
  const item = v.object({ type: v.picklist(["CommandExecution", "FileChange"]), status: optionalText });
  const schema = v.object({ payload: v.object({ turn_id: v.literal(turn), item }) });
  const last = firstMatch(schema, linesFromEnd(transcript, '"item_completed"', ENDING_BYTES));
  return last?.payload.item.status === "declined";
}

function lastBoundary(transcript: string, maxBytes?: number): v.InferOutput<typeof boundary> | undefined {
  const last = firstMatch(boundary, linesFromEnd(transcript, '"task_', maxBytes));
  if (last?.payload.type !== "task_started") return last;
  const aborted = firstMatch(boundary, linesFromEnd(transcript, '"turn_aborted"', ENDING_BYTES));
  return aborted && aborted.timestamp! >= last.timestamp! ? aborted : last;
}

function errorOf(last: v.InferOutput<typeof boundary> | undefined): string | undefined {
  const { message, codex_error_info: info } = last?.payload.error ?? {};
  return [typeof info === "string" && info !== "other" && info, message].filter(Boolean).join(": ") || undefined;
}
