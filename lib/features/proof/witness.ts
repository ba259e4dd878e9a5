// What the hook sees for itself: changes to the files, and test runs from start to result.
import { enterChanges } from "../../workspace/attribute.ts";
import type { Evidence, Run, RunOutcome } from "../../workspace/evidence.ts";
import type { Look } from "../../workspace/look.ts";
import type { Event, ToolResult } from "../../model/event.ts";
import type { Draft } from "../../hook/part.ts";
import type { OpenRun } from "../../session/session.ts";
import type { StoredCall } from "../../store/calls.ts";
import { displayPath } from "../../base/within.ts";
import { maskSecrets } from "../../base/secrets.ts";
import { describeRun } from "./messages.ts";
import { foundNoTests } from "./runs/no_tests.ts";

const MAX_OPEN_RUNS = 8;
const MAX_RUNS = 20;
const MAX_UNCLEAR = 50;
const MAX_COMMAND_LENGTH = 2000;

export interface Eyes {
  /** What has changed since the last look, and the calls of every session that ran meanwhile. */
  look(draft: Draft): { look: Look; calls: StoredCall[] };
  /** A result that only the host's transcript has. */
  resultOf(run: OpenRun): ToolResult | undefined;
  outputIn(file: string): string;
  packageOf(dir: string): string;
}

export function recordChanges(draft: Draft, eyes: Eyes): void {
  const seen = eyes.look(draft);
  const { session: { turn, root }, key, now, event } = draft;
  const evidence = draft.evidence();
  const unclear = enterChanges(evidence, seen.look.changes, seen.calls, key);
  Object.assign(evidence, { trees: seen.look.trees, lookedAt: now });
  if (seen.look.headMoved) evidence.headMovedAt = now;
  // What changed before the prompt is no part of the new turn.
  if (event.kind === "prompt") return;
  turn.unclear = [...new Set([...turn.unclear, ...unclear.map((path) => displayPath(path, root))])].slice(
    0,
    MAX_UNCLEAR,
  );
}

export function openRun({ event, session, facts }: Draft, startedAt: number): void {
  const run = facts.testRun();
  if (!run || !(event.kind === "tool-start" || event.kind === "tool-end") || event.call.tool.kind !== "shell") return;
  const { proves, partial, dirs, writesAfter } = run;
  const command = maskSecrets(event.call.tool.command).slice(0, MAX_COMMAND_LENGTH);
  const { call: { id: callId }, transcript } = event;
  session.runs = [
    ...session.runs.filter((other) => other.callId !== callId).slice(1 - MAX_OPEN_RUNS),
    { callId, startedAt, turn: session.turn.number, command, transcript, proves, partial, dirs, writesAfter },
  ];
}

/** Takes the runs whose result is now in out of the open ones. */
export function takeFinishedRuns({ event, session }: Draft, eyes: Eyes): [OpenRun, ToolResult][] {
  const finished: [OpenRun, ToolResult][] = [];
  session.runs = session.runs.filter((run) => {
    const told = run.result ?? resultInEvent(event, run);
    if (told?.status === "running") run.taskId = told.taskId;
    const result = told && told.status !== "unknown" ? told : eyes.resultOf(run);
    if (result && result.status !== "running") return !finished.push([run, result]);
    return run.taskId !== undefined || run.turn >= session.turn.number - 1;
  });
  return finished;
}

export function recordRun(draft: Draft, open: OpenRun, result: ToolResult, eyes: Eyes): void {
  const evidence = draft.evidence();
  const run: Run = {
    command: open.command,
    turn: draft.session.turn.number,
    at: draft.now,
    outcome: outcomeOf(open, result, eyes),
    exitCode: result.exitCode,
    partial: open.partial,
    packages: [...new Set(open.dirs.map(eyes.packageOf))],
    covers: coveredBy(open, evidence),
  };
  evidence.runs = [...evidence.runs.slice(1 - MAX_RUNS), run];
  const { command, turn, outcome, exitCode, partial } = run;
  const commit = evidence.trees[draft.session.root]?.head;
  draft.log({ kind: "run", summary: describeRun(run), detail: { turn, command, outcome, exitCode, partial, commit } });
}

export function resultInEvent(event: Event, run: OpenRun): ToolResult | undefined {
  if (event.kind === "tool-end") return event.call.id === run.callId ? event.result : undefined;
  if (event.kind === "wake") return event.finished.find(({ callId }) => callId === run.callId)?.result;
  return event.kind === "interrupt" && !run.taskId ? { status: "interrupted" } : undefined;
}

function outcomeOf({ proves }: OpenRun, { status, output, outputFile }: ToolResult, eyes: Eyes): RunOutcome {
  if (status !== "ok" && status !== "failed") return status === "interrupted" ? status : "unknown";
  if (!proves) return "hidden";
  if (foundNoTests(output ?? (outputFile ? eyes.outputIn(outputFile) : ""))) return "empty";
  return status === "ok" ? "passed" : "failed";
}

/** A file that changed after the run began is covered only if an earlier step of the same line changed it. */
function coveredBy({ startedAt, callId, writesAfter }: OpenRun, { files }: Evidence): Run["covers"] {
  return Object.fromEntries(
    Object.entries(files).map(([path, { current, changedAt, changedBy }]) => {
      const settled = changedBy === callId ? !writesAfter : changedAt <= startedAt + 1;
      return [path, settled ? current : "changed while it ran"];
    }),
  );
}
