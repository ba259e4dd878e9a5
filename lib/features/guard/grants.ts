// The user's answers to the guard: a code that they grant, or a yes to the host's question.
import { gitTopLevel } from "../../base/project_root.ts";
import { CODE_LIFE_MS, GRANT_LIFE_MS, type GuardState, type Interception } from "../../model/guard.ts";
import type { LogNote } from "../../store/log/record.ts";

export const GRANT_IN_TEXT = /\ballow [A-Z][2-9][A-Z2-9]{2}\b/i;

export interface Granted {
  guard: GuardState;
  note: LogNote;
}

export function interceptionWithCode(guard: GuardState, code: string, now: number): Interception | undefined {
  return guard.interceptions.find((one) => one.code === code.toUpperCase() && now - one.at < CODE_LIFE_MS);
}

/** Lets the action through once or, with `forSession` and an outside write, opens its folder. */
export function grant(guard: GuardState, granted: Interception, forSession: boolean, now: number): Granted {
  const { rule, part, code, folder } = granted;
  const interceptions = guard.interceptions.map((one) => one === granted ? { ...one, grantedAt: now } : one);
  const once = `Allowed once, for the next ${GRANT_LIFE_MS / 60_000} minutes: ${part}`;
  return settled({ ...guard, interceptions }, forSession ? folder : undefined, once, { rule, part, code });
}

/** The code is void, and the same action would be stopped anew. */
export function refuse(guard: GuardState, code: string): GuardState {
  return {
    ...guard,
    interceptions: guard.interceptions.map((one) => one.code === code ? { ...one, code: undefined } : one),
  };
}

/** For a call that has run. If the host asked about it, the user said yes. */
export function grantInHost(guard: GuardState, callId: string): Granted | undefined {
  const asked = guard.interceptions.find((one) => one.callId === callId && one.answer === "asked");
  if (!asked) return undefined;
  const { rule, part, folder } = asked;
  return settled(guard, opensRepo(asked) ? folder : undefined, `Allowed in the host: ${part}`, { rule, part });
}

/** Work in another repo is one question, not one per file. Any other folder is opened only on request. */
export function opensRepo({ folder }: Interception): boolean {
  return folder !== undefined && gitTopLevel(folder) === folder;
}

function settled(guard: GuardState, opens: string | undefined, summary: string, detail: LogNote["detail"]): Granted {
  if (!opens) return { guard, note: { kind: "grant", summary, detail } };
  return {
    guard: { ...guard, openFolders: [...new Set([...guard.openFolders, opens])] },
    note: { kind: "grant", summary: `Opened to this session: ${opens}`, detail },
  };
}
