import { memo } from "../../base/memo.ts";
import { oneLine } from "../../base/printable.ts";
import { displayPath, isWithin } from "../../base/within.ts";
import { type Content, sameContent } from "../../model/content.ts";
import type { TestState } from "../../model/proof.ts";
import type { Run } from "../../model/run.ts";
import type { Session } from "../../model/session.ts";
import type { BlindSpot, Change, OwnFile } from "../../model/workspace.ts";
import { needsRun } from "./needs_run.ts";
import type { Project } from "./project.ts";
import { picksAllOf, sharesSuite } from "./runs/scope.ts";

/** What we have witnessed of a session's work. */
export interface Evidence {
  files: Map<string, OwnFile>;
  /** Since the turn began and since the oldest of the runs, oldest first. */
  changes: Change[];
  /** The latest, oldest first. */
  runs: Run[];
  blindSpot?: BlindSpot;
}

/** All that the tests gate goes by. */
export interface TestRecord {
  session: Session;
  evidence: Evidence;
  /** The session's files that are edited and not yet committed. */
  uncommitted: string[];
  project: Project;
}

export interface Assessment {
  state: TestState;
  /** The session's changed files that need a run. */
  needing: string[];
  /** The run that decides the state. With `unverified`, the latest one, which no longer counts. */
  run?: Run;
  /** The files that have changed since that run, or all that need one. */
  stale: string[];
  /** Set when only this keeps the state from being better. */
  blindSpot?: BlindSpot;
}

/** Which files and which differences count. */
export interface Standard {
  counts(path: string): boolean;
  same(path: string, a: Content, b: Content): boolean;
  /** What someone else changed is left out. */
  excusing: boolean;
}

const STRICT: Standard = { counts: () => true, same: (_, a, b) => sameContent(a, b), excusing: false };

/** The test state of the session's files as they are now. It vouches only for what we saw. */
export function assess(evidence: Evidence, project: Project): Assessment {
  const seen = assessBy(STRICT, evidence, project);
  if (seen.state === "failed") return seen;
  const { runs, blindSpot: unseen } = evidence;
  const unclear = unclearChanges(evidence, project);
  const blindSpot = unseen ?? (unclear.length > 0 ? spotOf(unclear, project) : undefined);
  if (!blindSpot) return seen;
  const later = runs.filter((run) =>
    (!unseen || run.afterBlindSpot === unseen.scan) &&
    unclear.every(({ scan, path }) => run.scan >= scan && !run.missed.includes(path))
  );
  const since = assessBy(STRICT, { ...evidence, runs: later }, project);
  if (since.state === "passed" || since.state === "partial") return since;
  return hasTests(runs, [...seen.needing, ...unclear.map(({ path }) => path)], project)
    ? { ...seen, state: "unverified", blindSpot }
    : seen;
}

/** Changes to code that the session may have made, in files that are not known to be its own. */
function unclearChanges({ changes, files }: Evidence, project: Project): Change[] {
  return changes.filter(({ path, tree, before, after, ground, ignored }) =>
    ground === "unclear" && !ignored && !files.has(path) &&
    needsRun(path, { tree, origin: before, current: after }, project.ignores)
  );
}

function spotOf(unclear: Change[], { root }: Project): BlindSpot {
  const { path, turn, scan } = unclear.at(-1)!;
  return {
    why: `No test has run since ${oneLine(displayPath(path, root), 80)} changed, maybe by the agent`,
    turn,
    scan,
  };
}

export function assessBy(
  { counts, same, excusing }: Standard,
  { files, changes, runs }: Evidence,
  project: Project,
): Assessment {
  const isCode = memo((path: string) =>
    files.has(path) && counts(path) && needsRun(path, files.get(path)!, project.ignores)
  );
  const needing = [...files].filter(([path, { origin, authored, current }]) =>
    !sameContent(authored, origin) && !sameContent(current, origin) && isCode(path) && !same(path, origin, current)
  ).map(([path]) => path).sort();
  const history = [...Map.groupBy(changes, ({ path }) => path)].filter(([path]) => isCode(path))
    .sort(([, a], [, b]) => b.at(-1)!.scan - a.at(-1)!.scan);

  function* staleFor(run: Run): Generator<string> {
    yield* run.missed.filter(isCode);
    for (const [path, versions] of history) {
      const seen = versions.find(({ scan }) => scan > run.scan)?.before;
      if (!seen) return;
      const { current, authored, fromCheckout } = files.get(path)!;
      if (!(sameContent(seen, authored) && (excusing || fromCheckout)) && !same(path, seen, current)) yield path;
    }
  }
  const counted = runs.filter((run) => ["passed", "failed"].includes(run.outcome) && staleFor(run).next().done);
  const coverAll = (some: Run[]): boolean =>
    some.some((run) => !run.partial) &&
    needing.every((path) => some.some((run) => !run.partial && reaches(run, path, files.get(path)!.tree, project)));

  const passes = counted.filter((run) => run.outcome === "passed");
  const failure = counted.findLast((run, index) => {
    if (run.outcome !== "failed") return false;
    const later = counted.slice(index + 1).filter((other) => other.outcome === "passed");
    return !isMended(run, later, coverAll);
  });
  if (failure) return { state: "failed", needing, run: failure, stale: [] };
  if (passes.length > 0) {
    // An edit since a failure does not let another suite's pass speak for it. A scratch test is no suite.
    // A pass that came before it speaks again once the files are put back.
    const left = runs.findLast((run, index) =>
      run.outcome === "failed" && (run.scope?.paths ?? []).every((path) => isWithin(path, project.root)) &&
      !runs.slice(index + 1).some((other) => other.outcome === "passed" && sharesSuite(other, run)) &&
      !isMended(run, passes, coverAll)
    );
    if (left) {
      const state = left.turn === passes.at(-1)!.turn ? "failed" : "partial";
      return { state, needing, run: left, stale: [...new Set(staleFor(left))].sort() };
    }
    return { state: coverAll(passes) ? "passed" : "partial", needing, run: passes.at(-1), stale: [] };
  }
  if (needing.length === 0 || !hasTests(runs, needing, project)) return { state: "not-needed", needing: [], stale: [] };
  const run = runs.at(-1);
  return { state: "unverified", needing, run, stale: run ? [...new Set(staleFor(run))].sort() : needing };
}

function hasTests(runs: Run[], paths: string[], project: Project): boolean {
  return runs.some(({ outcome }) => outcome === "passed") || project.testCommand(paths) !== undefined;
}

function reaches({ packages }: Run, path: string, tree: string, project: Project): boolean {
  // A worktree may lie inside the main checkout, whose tests never see it.
  return packages.length === 0 ||
    packages.some((dir) => isWithin(path, dir) && (isWithin(dir, tree) || !project.isLinkedWorktree(tree)));
}

/** Whether each suite that failed has passed since, in a run that includes what failed. */
function isMended(failure: Run, passes: Run[], coverAll: (some: Run[]) => boolean): boolean {
  const parts = failure.suites?.length ? failure.suites.map((suite) => ({ ...failure, suites: [suite] })) : [failure];
  return passes.some((pass) => pass.command === failure.command && pass.packages.join() === failure.packages.join()) ||
    parts.every((part) => {
      const own = passes.filter((pass) => sharesSuite(pass, part));
      // A run from the root may have picked only files of the package that passed later.
      const places = failure.scope?.paths.length ? [failure.packages, failure.scope.paths] : [failure.packages];
      const reaching = own.filter(({ packages }) =>
        packages.length === 0 ||
        places.some((paths) => paths.every((path) => packages.some((other) => isWithin(path, other))))
      );
      // A failure that named no runner may be a slip of the command, such as the wrong folder.
      return reaching.some((pass) => picksAllOf(pass, failure)) || (!failure.counts?.failed && coverAll(own));
    });
}
