import { changedSince, type Evidence, type OwnFile, type Run } from "../../workspace/evidence.ts";
import type { TestState } from "../../session/session.ts";
import { isWithin } from "../../base/within.ts";
import { needsRun } from "./needs_run.ts";

/** What the assessment needs to know of the project. */
export interface Project {
  /** Whether a change to the file needs no run. */
  ignores(path: string): boolean;
  /** The command that tests these files. Undefined when the project has no tests. */
  testCommand(paths: string[]): string | undefined;
  isLinkedWorktree(tree: string): boolean;
}

export interface Assessment {
  state: TestState;
  /** The session's changed files that need a run. */
  needing: string[];
  /** The run that decides the state. With `unverified`, the latest one, which no longer counts. */
  run?: Run;
  /** The files that have changed since that run, or all that need one. */
  stale: string[];
}

/**
 * The test state of the session's files as they are now. With `excusing`, a change that someone else made to one of
 * them does not void a run: that is what the agent is held to, where the user is shown the state without it.
 */
export function assess(evidence: Evidence, project: Project, excusing: boolean): Assessment {
  const code = Object.keys(evidence.files).filter((path) => needsRun(path, evidence.files[path]!, project.ignores));
  const isCode = new Set(code);
  const needing = changedSince(evidence, "origin").filter((path) => {
    const { current, origin } = evidence.files[path]!;
    return current !== origin && isCode.has(path);
  });
  const staleFor = (run: Run): string[] => code.filter((path) => !ranOn(run, path, evidence.files[path]!, excusing));
  const counted = evidence.runs.filter((run) =>
    ["passed", "failed"].includes(run.outcome) && staleFor(run).length === 0
  );
  const coverAll = (runs: Run[]): boolean =>
    runs.some((run) => !run.partial) &&
    needing.every((path) =>
      runs.some((run) => !run.partial && reaches(run, path, evidence.files[path]!.tree, project))
    );

  const passes = counted.filter((run) => run.outcome === "passed");
  const failure = counted.findLast((run, index) => {
    const later = counted.slice(index + 1).filter((other) => other.outcome === "passed");
    return run.outcome === "failed" && !coverAll(later) && !later.some((pass) => retries(pass, run));
  });
  if (failure) return { state: "failed", needing, run: failure, stale: [] };
  if (passes.length > 0) {
    return { state: coverAll(passes) ? "passed" : "partial", needing, run: passes.at(-1), stale: [] };
  }

  const run = evidence.runs.at(-1);
  const hasTests = evidence.runs.some(({ outcome }) => outcome === "passed") ||
    project.testCommand(needing) !== undefined;
  if (needing.length === 0 || !hasTests) return { state: "not-needed", needing: [], stale: [] };
  return { state: "unverified", needing, run, stale: run ? staleFor(run) : needing };
}

function ranOn(run: Run, path: string, file: OwnFile, excusing: boolean): boolean {
  const seen = run.covers[path] ?? file.origin;
  return seen === file.current || (seen === file.authored && (excusing || file.brought === true));
}

function reaches({ packages }: Run, path: string, tree: string, project: Project): boolean {
  // A worktree may lie inside the main checkout, whose tests never see it.
  return packages.length === 0 ||
    packages.some((dir) => isWithin(path, dir) && (isWithin(dir, tree) || !project.isLinkedWorktree(tree)));
}

function retries(pass: Run, failure: Run): boolean {
  if (pass.command === failure.command && pass.packages.join() === failure.packages.join()) return true;
  return failure.partial && failure.packages.every((dir) => pass.packages.some((other) => isWithin(dir, other)));
}
