import type { Session } from "../../session/session.ts";
import type { GuardFinding } from "./rule.ts";

/** How long the user can answer a stop, and how long their answer holds. */
const CODE_LIFE_MS = 24 * 3600 * 1000;
export const GRANT_LIFE_MS = 15 * 60 * 1000;
const MAX_STOPS = 10;

/** No letters that look like digits, and always a letter then a digit, so that a code is never a word or a port. */
const LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ";
const DIGITS = "23456789";
export const GRANT_IN_TEXT = /\ballow [A-Z][2-9][A-Z2-9]{2}\b/i;

/** An action that the guard stopped, asked about or, in observe mode, only noted. */
export interface Interception extends GuardFinding {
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

export function newCode(bytes: Uint8Array): string {
  return [LETTERS, DIGITS, LETTERS + DIGITS, LETTERS + DIGITS].map((set, index) => set[bytes[index]! % set.length])
    .join("");
}

/** Replaces any earlier stop of the same action. */
export function addStop(session: Session, stop: Interception): void {
  session.stops = [...session.stops.filter(({ action }) => action !== stop.action).slice(1 - MAX_STOPS), stop];
}

export function awaitsGrant({ code, at, grantedAt }: Interception, now: number): boolean {
  return code !== undefined && now - at < CODE_LIFE_MS && !isGranted(grantedAt, now);
}

export function isGranted(grantedAt: number | undefined, now: number): boolean {
  // A clock that was set back must not make a grant last.
  return grantedAt !== undefined && Math.abs(now - grantedAt) < GRANT_LIFE_MS;
}

export function stopWithCode({ stops }: Session, code: string, now: number): Interception | undefined {
  return stops.find((stop) => stop.code === code.toUpperCase() && now - stop.at < CODE_LIFE_MS);
}

/** Lets the action through once or, with `forSession` and an outside write, opens its folder. Returns what it did. */
export function grant(session: Session, stop: Interception, forSession: boolean, now: number): string {
  stop.grantedAt = now;
  if (!forSession || !stop.folder) return `Allowed once, for the next ${GRANT_LIFE_MS / 60_000} minutes: ${stop.part}`;
  return openFolder(session, stop.folder);
}

export function openFolder(session: Session, folder: string): string {
  session.openFolders = [...new Set([...session.openFolders, folder])];
  return `Opened to this session: ${folder}`;
}

/** The grant in a prompt such as `allow K7M2` or `allow K7M2 --session`. */
export function grantInPrompt(prompt: string): { code: string; forSession: boolean } | undefined {
  const [, code, session] = /^\s*`?(?:handback )?allow +([A-Z][2-9][A-Z2-9]{2})\b( +(?:--)?session\b)?/i.exec(prompt) ??
    [];
  return code ? { code, forSession: session !== undefined } : undefined;
}
