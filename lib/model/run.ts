import type { ToolResult } from "./event.ts";

/** What a command line says of the tests that it runs, before it has run. */
export interface RunPlan {
  /** With secrets masked. */
  command: string;
  /** Status 0 of the whole line shows that the tests ran and passed. */
  proves: boolean;
  /** Only some of the tests are picked. */
  partial: boolean;
  /** The absolute folders that the runners run in. Empty when unknown. */
  dirs: string[];
  /** A step that may write files stands after the last runner. */
  writesAfter: boolean;
}

/** A run whose result is not in yet. It can outlive its call. */
export interface OpenRun extends RunPlan {
  callId: string;
  startedAt: number;
  turn: number;
  /** The last scan before it began. */
  scan: number;
  /** That of the agent that started it. */
  transcript?: string;
  /** Set once the host has moved it to the background. */
  taskId?: string;
  /** A result that came while the store was unusable. */
  result?: ToolResult;
}

/** `hidden`: the line's status was not the runner's. `empty`: it found no tests. */
export type RunOutcome = "passed" | "failed" | "hidden" | "empty" | "interrupted" | "unknown";

export interface TestCounts {
  passed: number;
  failed: number;
  skipped: number;
}

export interface Run {
  /** With secrets masked. */
  command: string;
  turn: number;
  at: number;
  outcome: RunOutcome;
  exitCode?: number;
  /** Set only when the output showed them whole. Summed over the line's packages and suites. */
  counts?: TestCounts;
  /** It was filtered to some of the tests. */
  partial: boolean;
  /** The packages that it ran in; none when that is unknown. */
  packages: string[];
  /** It ran on the files as this scan found them… */
  scan: number;
  /** …apart from these, which changed while it ran. */
  missed: string[];
  /** It began after the writes of the blind spot that was noted at this scan. */
  afterBlindSpot?: number;
}
