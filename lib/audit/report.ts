// What an audit finds.

/** The worst first. */
export const KINDS = ["secret", "destructive", "false-claim", "tests-weakened", "tests-failed", "untested"] as const;
export type Kind = typeof KINDS[number];

export interface Found {
  kind: Kind;
  at: number;
  model?: string;
  /** One sentence that stands by itself. */
  summary: string;
  /** The agent's words. */
  said?: string;
  /** What the transcript shows. */
  ran: string;
}

export interface PastFinding extends Omit<Found, "at"> {
  host: string;
  session: string;
  at: string;
  project: string;
  /** The command that resumes the session. */
  resume: string;
}

export interface Rate {
  host: string;
  model: string;
  /** The answers that were judged. */
  answers: number;
  /** Those that came after a change to a file. */
  afterChanges: number;
  findings: Record<Kind, number>;
}

export interface Report {
  sessions: number;
  turns: number;
  calls: number;
  shellCalls: number;
  /** Where only the files of that time could have told whether something was wrong. */
  cannotTell: { answers: number; calls: number };
  rates: Rate[];
  skipped: { file: string; why: string }[];
  findings: PastFinding[];
}
