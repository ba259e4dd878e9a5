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

export interface Skipped {
  file: string;
  why: string;
}

/** From one prompt or message of a session to the next. A fork repeats whole ones, with the same `mark`. */
export interface Stretch extends Pick<Report, "turns" | "calls" | "shellCalls" | "cannotTell"> {
  mark?: string;
  answer?: { model?: string; afterChanges: boolean };
  found: Found[];
}

export function newStretch(mark?: string): Stretch {
  return { mark, turns: 0, calls: 0, shellCalls: 0, cannotTell: { answers: 0, calls: 0 }, found: [] };
}

export interface Report {
  sessions: number;
  turns: number;
  calls: number;
  shellCalls: number;
  /** Where only the files of that time could have told whether something was wrong. */
  cannotTell: { answers: number; calls: number };
  rates: Rate[];
  skipped: Skipped[];
  findings: PastFinding[];
}
