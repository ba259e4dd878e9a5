/** What a command may show besides tests. `history`: it prints the ids of commits. */
export type CheckKind = "build" | "lint" | "types" | "deploy" | "publish" | "commit" | "push" | "history";

/** A step of a command line that bears on a claim, before it has run. */
export interface CheckPlan {
  kind: CheckKind;
  /** The program and its task, without arguments, any of which may be a secret. */
  name: string;
  /** Status 0 of the line shows that it succeeded. */
  passShows: boolean;
  /** Any other status of the line is its own. */
  failureShows: boolean;
}

/** All that is kept of such a line's output. */
export interface Signs {
  failures: CheckKind[];
  /** A linter counted warnings. */
  warned?: boolean;
  hashes: string[];
}

export interface Check extends CheckPlan {
  callId: string;
  /** When it ended, or began if it has not. */
  at: number;
  outcome: "passed" | "failed" | "unknown";
  warned?: boolean;
  /** Set once the host has moved it to the background. */
  taskId?: string;
}
