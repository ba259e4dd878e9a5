import type { Run, RunOutcome } from "../../workspace/evidence.ts";
import type { Session } from "../../session/session.ts";
import { displayPath } from "../../base/within.ts";
import { oneLine } from "../../base/printable.ts";
import { someOf } from "../../base/wording.ts";
import type { Assessment } from "./assess.ts";
import type { TestRun } from "./runs/recognise.ts";

const OUTCOMES: Record<RunOutcome, string> = {
  passed: "passed",
  failed: "failed",
  hidden: "hid the tests' status",
  empty: "found no tests",
  interrupted: "did not finish",
  unknown: "has no known result",
};

export function describeRun({ command, outcome, exitCode, partial }: Omit<Run, "covers" | "turn">): string {
  const detail = outcome === "failed" && exitCode
    ? ` (exit ${exitCode})`
    : outcome === "passed" && partial
    ? " (some tests)"
    : "";
  return `\`${oneLine(command, 100)}\` ${OUTCOMES[outcome]}${detail}`;
}

/** Why the state is not `passed`, in a sentence. */
export function whyUnproven({ state, run, stale, needing }: Assessment, { root, runs, turn }: Session): string {
  const names = (paths: string[]): string => someOf(paths.map((path) => oneLine(displayPath(path, root), 80)), 5);
  if (state === "failed") return `${describeRun(run!)} on the current files.`;
  if (state === "partial") return `Only some of the tests ran: \`${oneLine(run!.command, 100)}\`.`;
  const open = runs.findLast((other) => other.turn === turn.number && other.startedAt > (run?.at ?? 0));
  if (open) return `\`${oneLine(open.command, 100)}\` has not finished, so nothing proves ${names(needing)}.`;
  if (!run) return `No test has run on ${names(needing)}.`;
  if (run.outcome === "passed" || run.outcome === "failed") return `${names(stale)} changed since ${describeRun(run)}.`;
  return `${describeRun(run)}, so nothing proves ${names(needing)}.`;
}

/** What stands beside the state on a card or in the footer. */
export function noteOn(assessment: Assessment, session: Session): string | undefined {
  if (assessment.state === "not-needed") return undefined;
  return assessment.state === "passed" ? `${describeRun(assessment.run!)}.` : whyUnproven(assessment, session);
}

export function hiddenStatusHint({ why, rerun }: TestRun): string {
  return `This run will not count (${why.replace(/\.$/, "")}). Use \`${oneLine(rerun, 300)}\``;
}
