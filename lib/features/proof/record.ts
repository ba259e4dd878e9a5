// Follows each test run from its start until a scan takes its result.
import type { Event, ToolResult } from "../../model/event.ts";
import type { Step } from "../../model/occurrence.ts";
import { type ProofState, unverified } from "../../model/proof.ts";
import type { OpenRun } from "../../model/run.ts";
import type { Session } from "../../model/session.ts";
import { recordChecks } from "./checks/record.ts";

const MAX_OPEN_RUNS = 200;
const MAX_TARGETS = 40;
/** A host's other tools may delegate, fetch a build's result or ask a language server. */
const PLAIN_TOOL = /read|view|grep|glob|list|^ls$|todo|plan/i;

/** `before` and `after` are the session around the turn's own record of the step. */
export function recordInProof(before: Session, after: Session, step: Step): ProofState {
  const { event, run, at, deferred, denied } = step;
  const { turn, workspace, proof } = after;
  const started: OpenRun[] = run && !denied && (event.kind === "tool-start" || event.kind === "tool-end")
    ? [{
      ...run,
      callId: event.call.id,
      startedAt: at,
      turn: turn.number,
      scan: workspace.scans,
      transcript: event.transcript,
    }]
    : [];
  const openRuns = [
    ...proof.openRuns.filter(({ callId }) => callId !== started[0]?.callId).slice(started.length - MAX_OPEN_RUNS),
    ...started,
  ].map((open): OpenRun => {
    const result = resultInEvent(event, open);
    if (result?.status === "running") return { ...open, taskId: result.taskId };
    return deferred && result && result.status !== "unknown" ? { ...open, result } : open;
  });
  const next: ProofState = turn.number === before.turn.number
    ? { ...proof, openRuns }
    : { ...proof, openRuns, hints: 0, weakened: [], checks: [], targets: [] };
  return deferred && event.kind === "stop" && !event.agentId
    ? unverified(next, "handback's store was unusable at the stop, so the files were not checked.")
    : recordChecks(recordCall(next, before, step), step);
}

/** Notes what a call could have done, so that a claim is doubted only when none could. */
function recordCall(
  proof: ProofState,
  { sequence }: Session,
  { event, run, footprint, checks, denied }: Step,
): ProofState {
  if (event.kind === "session-start") {
    return { ...proof, plainCallsOnly: sequence === 0 ? event.cause === "new" : proof.plainCallsOnly };
  }
  if (event.kind === "subagent-start") return { ...proof, plainCallsOnly: false };
  if (event.kind !== "tool-start" || denied) return proof;
  const { name, tool } = event.call;
  const isPlain = tool.kind === "shell"
    ? run?.onlyTests ?? (!footprint && !checks?.some(({ kind }) => kind !== "history"))
    : tool.kind === "inert"
    ? !tool.acts && PLAIN_TOOL.test(name)
    : tool.kind !== "other";
  const named = footprint?.kind === "edit" || footprint?.kind === "named" ? footprint.paths : [];
  const targets = [...new Set([...proof.targets ?? [], ...named])].slice(-MAX_TARGETS);
  return { ...proof, targets, plainCallsOnly: proof.plainCallsOnly && isPlain };
}

export function resultInEvent(event: Event, run: OpenRun): ToolResult | undefined {
  if (event.kind === "tool-end") return event.call.id === run.callId ? event.result : undefined;
  if (event.kind === "wake") return event.finished.find(({ callId }) => callId === run.callId)?.result;
  return event.kind === "interrupt" && !run.taskId ? { status: "interrupted" } : undefined;
}
