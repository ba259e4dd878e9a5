// Stores finished runs, and works out the test state from them and the files.
import type { ProofState } from "../../model/proof.ts";
import type { OpenRun, Run } from "../../model/run.ts";
import type { Session } from "../../model/session.ts";
import type { OwnFile } from "../../model/workspace.ts";
import { changesAfterScan } from "../../store/files.ts";
import { addRun, latestRuns } from "../../store/runs.ts";
import type { Store } from "../../store/store.ts";
import { filesOfRun } from "../../workspace/tree_files.ts";
import { assess, type Evidence } from "./assess.ts";
import type { FinishedRun } from "./finished.ts";
import { hiddenResultHint, noteOn } from "./messages.ts";
import { needsRun } from "./needs_run.ts";
import type { Project } from "./project.ts";

const MAX_RUNS = 200;
const MAX_COVERED = 200;
/** One is enough to void a run. More are kept only to be named. */
const MAX_MISSED = 20;

/** Stores the finished runs against the session's latest scan. The caller holds a transaction. */
export function settleRuns(
  store: Store,
  session: Session,
  files: Map<string, OwnFile>,
  finished: FinishedRun[],
  project: Project,
  now: number,
): { proof: ProofState; evidence: Evidence; settled: Run[]; hint?: string } {
  const { key, turn, proof, workspace } = session;
  const earlier = latestRuns(store, key, MAX_RUNS);
  const oldestScan = Math.min(turn.firstScan, ...[...earlier, ...proof.openRuns].map(({ scan }) => scan));
  const known = { files, changes: changesAfterScan(store, key, oldestScan), blindSpot: workspace.blindSpot };
  // Another hook may have taken one meanwhile.
  const taken = finished.filter(({ open }) => proof.openRuns.some(({ callId }) => callId === open.callId));
  const judged = taken.filter(({ open, judgement }) =>
    !open.tentative || judgement.suites?.length || judgement.shownToAgent
  );
  const settled = judged.map(({ open, exitCode, judgement, details }): Run => ({
    command: open.command,
    turn: turn.number,
    at: now,
    ...judgement,
    ...details,
    exitCode,
    scope: open.scope,
    packages: [...new Set(open.dirs.map(project.packageOf))],
    scan: workspace.scans,
    missed: changedWhileItRan(open, known, project),
    afterBlindSpot: beganAfterBlindSpot(open, known) ? known.blindSpot?.scan : undefined,
  }));
  settled.forEach((run, at) => addRun(store, key, run, filesOfRun(store, session, judged[at]!.open, known.changes)));

  const evidence: Evidence = { ...known, runs: [...earlier, ...settled] };
  const openRuns = proof.openRuns.filter((run) =>
    !taken.some(({ open }) => open.callId === run.callId) && (run.taskId !== undefined || run.turn >= turn.number - 1)
  );
  const assessment = assess(evidence, project);
  const note = noteOn(assessment, { root: session.root, openRuns, turn: turn.number });
  const mute = judged.findLast(({ open, judgement }) => judgement.outcome === "hidden" && !open.tentative);
  const hint = mute && hiddenResultHint(mute.open, proof.hints);
  const hints = proof.hints + Number(hint !== undefined);
  const { state: tests, needing } = assessment;
  const covers = tests !== "unverified" && tests !== "not-needed" && needing.length <= MAX_COVERED
    ? needing
    : undefined;
  return { proof: { ...proof, openRuns, tests, note, covers, hints }, evidence, settled, hint };
}

/** A file that the session changed after the run began is covered only if an earlier step of the same line did it. */
function changedWhileItRan(open: OpenRun, { changes, files }: Omit<Evidence, "runs">, project: Project): string[] {
  const missed = changes.filter(({ scan, owner, call, at, path, tree, before, after, ignored }) =>
    scan > open.scan && !ignored &&
    (call === open.callId ? owner !== "runner" && open.writesAfter : owner === "own" && at > open.startedAt + 1) &&
    needsRun(path, files.get(path) ?? { tree, origin: before, current: after }, project.ignores)
  );
  return [...new Set(missed.map(({ path }) => path))].slice(0, MAX_MISSED);
}

function beganAfterBlindSpot({ scan, callId, writesAfter }: OpenRun, { blindSpot }: Omit<Evidence, "runs">): boolean {
  return blindSpot !== undefined && (blindSpot.call === callId ? !writesAfter : scan >= blindSpot.scan);
}
