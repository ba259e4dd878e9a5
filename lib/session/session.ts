import type { Fault } from "../hook/gate.ts";

/** All that we keep about one agent, saved as one JSON document. It is read on every event, so it stays small. */
export interface Session {
  host: string;
  id: string;
  /** The git top level of the folder where the session started, else that folder. */
  root: string;
  transcript?: string;
  startedAt: number;
  updatedAt: number;
  turn: Turn;
  /** What went wrong in the last turn and was not sent back, for the next prompt to carry. */
  reminder?: string;
}

/** Everything since the user last really typed. */
export interface Turn {
  number: number;
  startedAt: number;
  prompt: string;
  /** Files that the turn changed, relative to the project root where they are inside it. */
  changed: string[];
  /** Something has changed since the last stop that was judged, so a report is due. */
  reportDue: boolean;
  blocks: { report: number; tests: number; total: number };
  /** Fingerprints of the answers that were sent back. */
  blockedAnswers: string[];
  card: CardState;
  /** How the latest stop went. `waiting`: background work will wake the agent, so it was not judged. */
  outcome?: "clean" | "blocked" | "observed" | "released" | "waiting";
  faults: Fault[];
}

export interface CardState {
  /** The card that the agent is trying to show has been sent back once. */
  sentBack: boolean;
  /** The picker call that was last shown. */
  callId?: string;
  /** The user answered it, and nothing has changed since. */
  answered: boolean;
}

export function newSession(host: string, id: string, root: string, now: number): Session {
  return { host, id, root, startedAt: now, updatedAt: now, turn: newTurn(0, "", now) };
}

export function newTurn(number: number, prompt: string, now: number): Turn {
  return {
    number,
    startedAt: now,
    prompt,
    changed: [],
    reportDue: false,
    blocks: { report: 0, tests: 0, total: 0 },
    blockedAnswers: [],
    card: { sentBack: false, answered: false },
    faults: [],
  };
}
