import type { ToolResult } from "./event.ts";

/** How a line's output relates to that of its runners. */
export interface OutputView {
  /** What its pipes let through. `some`: any line may be missing. */
  keeps: "all" | "end" | "start" | "some";
  /** The fewest lines that a `head` or `tail` lets through. */
  lines?: number;
  /** How many summaries a pass must show. */
  runners: number;
  /** One runner's call stands for several packages or suites. */
  several?: boolean;
  /** A filter would drop what a failure prints, and nothing prints the status. */
  hidesFailure?: boolean;
  /** Its only filter is a `grep` that keeps whole every line with the word "failed". */
  keepsFailed?: boolean;
  /** The next step prints the runner's own status after this text. */
  statusLabel?: string;
  /** Another step could print what looks like a summary. */
  quotes?: boolean;
  /** The tests run on other files than the current ones. */
  elsewhere?: boolean;
  /** The line puts something else in the runner's place, or may, so its status alone proves nothing. */
  redirected?: boolean;
  /** A step that could fail stands before the last runner. */
  stepsBefore?: boolean;
  stepsAfter?: boolean;
}

/** The tests that a line picks. With no paths or no names, it is not narrowed in that way. */
export interface RunScope {
  whole: boolean;
  paths: string[];
  names: string[];
}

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
  view?: OutputView;
  /** The runners that it is known to start. */
  suites?: string[];
  scope?: RunScope;
  /** It may run tests, as a git hook may. Only its output can tell. */
  tentative?: boolean;
  /** The line, with the scripts that it names, does nothing but run tests and read. */
  onlyTests?: boolean;
  /** The line whose status would count, when this one's does not. */
  rerun?: string;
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

/** `hidden`: neither the status nor the output gave a result. `empty`: it found no tests. */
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
  /** Summed over the line's packages and suites. Set only when the output showed them whole, or counted a failure. */
  counts?: TestCounts;
  /** For a failure: the names of the first failing tests, where the output gave them. Masked. */
  failing?: string[];
  /** For a run that did not pass: the end of its output. Masked. */
  lastLines?: string[];
  /** It was filtered to some of the tests. */
  partial: boolean;
  /** It proves nothing to us, but would have shown the agent a failure. */
  shownToAgent?: boolean;
  /** The runners that ran; for a failure, those that showed it. None when that is unknown. */
  suites?: string[];
  scope?: RunScope;
  /** The packages that it ran in; none when that is unknown. */
  packages: string[];
  /** It ran on the files as this scan found them… */
  scan: number;
  /** …apart from these, which changed while it ran. */
  missed: string[];
  /** It began after the writes of the blind spot that was noted at this scan. */
  afterBlindSpot?: number;
}
