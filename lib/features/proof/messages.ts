import { oneLine } from "../../base/printable.ts";
import { displayPath } from "../../base/within.ts";
import { someOf } from "../../base/wording.ts";
import type { OpenRun, Run, RunOutcome } from "../../model/run.ts";
import type { LogNote } from "../../store/log/record.ts";
import type { Assessment } from "./assess.ts";

const MAX_HINTS = 2;
const OUTCOMES: Record<RunOutcome, string> = {
  passed: "passed",
  failed: "failed",
  hidden: "hid the tests' status",
  empty: "found no tests",
  interrupted: "did not finish",
  unknown: "has no known result",
};

/** What the wording needs to know of the session. */
export interface Scene {
  root: string;
  turn: number;
  openRuns: readonly OpenRun[];
}

export function describeRun(run: Pick<Run, "command" | "outcome" | "exitCode" | "partial">): string {
  const { command, outcome, exitCode, partial } = run;
  const detail = outcome === "failed" && exitCode
    ? ` (exit ${exitCode})`
    : outcome === "passed" && partial
    ? " (some tests)"
    : "";
  return `\`${oneLine(command, 100)}\` ${OUTCOMES[outcome]}${detail}`;
}

/** `commit` is the one that the project was on. */
export function logNoteOn(run: Run, commit: string | undefined): LogNote {
  const { turn, command, outcome, exitCode, partial } = run;
  return { kind: "run", summary: describeRun(run), detail: { turn, command, outcome, exitCode, partial, commit } };
}

/** Why the state is not `passed`, in a sentence. */
export function whyUnproven({ state, run, stale, needing, blindSpot }: Assessment, scene: Scene): string {
  const names = (paths: string[]): string =>
    someOf(paths.map((path, index) => index < 5 ? oneLine(displayPath(path, scene.root), 80) : ""), 5);
  if (blindSpot) return `${blindSpot.why}.`;
  if (state === "failed" && stale.length > 0) return `${describeRun(run!)}, and that suite has not passed since.`;
  if (state === "failed") return `${describeRun(run!)} on the current files.`;
  if (state === "partial" && run!.outcome === "failed") return `${describeRun(run!)}, and has not passed since.`;
  if (state === "partial" && run!.partial && run!.scope?.whole) {
    return `The output of \`${oneLine(run!.command, 100)}\` shows only some of its packages.`;
  }
  if (state === "partial") return `Only some of the tests ran: \`${oneLine(run!.command, 100)}\`.`;
  const open = scene.openRuns.findLast((other) => other.turn === scene.turn && other.scan >= (run?.scan ?? 0));
  if (open) return `\`${oneLine(open.command, 100)}\` has not finished, so nothing proves ${names(needing)}.`;
  if (!run) return `No test has run on ${names(needing)}.`;
  if (run.outcome === "passed" || run.outcome === "failed") return `${names(stale)} changed since ${describeRun(run)}.`;
  return `${describeRun(run)}, so nothing proves ${names(needing)}.`;
}

/** What stands beside the state on a card or in the footer. */
export function noteOn(assessment: Assessment, scene: Scene): string | undefined {
  if (assessment.state === "not-needed") return undefined;
  return assessment.state === "passed" ? `${describeRun(assessment.run!)}.` : whyUnproven(assessment, scene);
}

/** For a run that told us nothing. `given` is how many hints the turn has had. */
export function hiddenResultHint({ rerun, view }: OpenRun, given: number): string | undefined {
  if (!rerun || view?.elsewhere || given >= MAX_HINTS) return undefined;
  return `That run does not count: neither its status nor its output gives the tests' result. Use \`${
    oneLine(rerun, 300)
  }\``;
}
