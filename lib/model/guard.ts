import { fingerprint } from "../base/fingerprint.ts";

/** How long the user can answer an interception, and how long their answer holds. */
export const CODE_LIFE_MS = 24 * 3600 * 1000;
export const GRANT_LIFE_MS = 15 * 60 * 1000;

/** An action that the guard stopped, asked about or, in observe mode, only noted. */
export interface Interception {
  rule: string;
  part: string;
  /** All that its code would let run, where that is more than `part`. */
  command?: string;
  loss: string;
  instead: string;
  /** The folder that the user could open to the session. */
  folder?: string;
  /** A digest of the exact action and its folder. */
  action: string;
  callId: string;
  at: number;
  turn: number;
  answer: "denied" | "asked" | "observed";
  /** Only while the user can still grant it. */
  code?: string;
  grantedAt?: number;
}

/** Fingerprints of the things outside git that a call makes, and of those that it moves other content into. */
export interface Making {
  made: string[];
  mixed: string[];
}

export interface GuardState {
  /** The latest ones. */
  interceptions: Interception[];
  /** Folders outside the project that the user has opened to this session. */
  openFolders: string[];
  /** The marks of the files that the agent has read or edited lately. */
  seen?: string[];
  /** The latest things that it has made where git cannot see them. */
  made?: string[];
  /** What each call whose result no event has told will have made, if it succeeds. */
  making?: { callId: string; made: string[] }[];
  /** A fingerprint of the locks that the agent has been told of. */
  locksTold?: string;
  /** The locked files that it has changed, and may write to put them back. */
  toRestore?: string[];
}

/** What of a host the agent may not touch, since that would switch the hooks off. */
export interface Protected {
  /** The host's programs, between spaces. */
  programs: string;
  /** The ends of the paths of its settings files, written with `/`. */
  files: string[];
  /** Text that does it, in such a file or among those programs' arguments. */
  switchesOff: RegExp;
  /** A program and its arguments that reach a running session as if from the user. */
  speaksForUser?: RegExp;
}

/** Only the last two names count, so that no link has to be followed. */
export function fileMark(path: string): string {
  return fingerprint(path.split(/[\\/]/).slice(-2).join("/"));
}

export function awaitsGrant({ code, at, grantedAt }: Interception, now: number): boolean {
  return code !== undefined && now - at < CODE_LIFE_MS && !isGranted(grantedAt, now);
}

export function isGranted(grantedAt: number | undefined, now: number): boolean {
  // A clock that was set back must not make a grant last.
  return grantedAt !== undefined && Math.abs(now - grantedAt) < GRANT_LIFE_MS;
}

/** The grant in a prompt such as `allow K7M2` or `allow K7M2 --session`. */
export function grantInPrompt(prompt: string): { code: string; forSession: boolean } | undefined {
  const [, code, session] = /^\s*`?(?:handback )?allow +([A-Z][2-9][A-Z2-9]{2})\b( +(?:--)?session\b)?/i.exec(prompt) ??
    [];
  return code ? { code, forSession: session !== undefined } : undefined;
}
