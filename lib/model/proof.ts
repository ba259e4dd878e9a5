import type { Check } from "./check.ts";
import type { OpenRun } from "./run.ts";

export type TestState = "passed" | "partial" | "failed" | "unverified" | "not-needed";

export interface ProofState {
  /** As of the last scan. */
  tests: TestState;
  /** Why the state is not `passed`, and what to run. */
  note?: string;
  /** The session's changed files that a pass or a failure speaks for. Undefined stands for all of them. */
  covers?: string[];
  openRuns: OpenRun[];
  /** How often the agent was told in this turn that a run hides its status. */
  hints: number;
  /** Ways in which this turn made the tests weaker. */
  weakened: string[];
  /** This turn's builds, linters, type checks, deploys and pushes, oldest first. */
  checks?: Check[];
  /** The starts of the commit ids that the session's own git commands printed. */
  hashes?: string[];
  /** The files that this turn's calls set out to change. */
  targets?: string[];
  /** We have seen the session from its start, and it has only read, edited and run bare test runners. */
  plainCallsOnly?: boolean;
}

/** For when the tests gate could not do its work. */
export function unverified(proof: ProofState, note: string): ProofState {
  return { ...proof, tests: "unverified", note };
}
