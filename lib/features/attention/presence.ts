import type { HostProcess } from "../../base/processes.ts";

/** Something that an agent's latest report leaves to the user. */
export interface OwedItem {
  kind: "decision" | "pending" | "broken";
  title: string;
  detail: string;
}

/** An agent, or one of its subagents, that cannot go on until the user acts. */
export interface Wait {
  agentId?: string;
  /** The call that waits, where that can be told. */
  callId?: string;
  kind: "permission" | "decision";
  title: string;
  detail: string;
  at: number;
}

/** What the board shows of a session, as far as events have told. */
export interface Presence {
  /** `idle`: it has had no prompt yet. `failed`: the host gave up on the turn. */
  phase: "idle" | "working" | "done" | "interrupted" | "failed" | "ended";
  /** When the state that the user sees began. */
  since: number;
  /** The time of the latest event that set the phase. Hooks run out of order, and an older one does not count. */
  phaseAt: number;
  waits: Wait[];
  task: string;
  headline: string;
  items: OwedItem[];
  /** The latest report has work IN PROGRESS. */
  unfinished: boolean;
  /** The user has dismissed all that happened up to then. */
  dismissedAt?: number;
  /** The last turn whose end was announced. */
  announcedTurn?: number;
  process?: HostProcess;
  tmux?: { socket: string; pane: string };
}

export function newPresence(now: number): Presence {
  return { phase: "idle", since: now, phaseAt: 0, waits: [], task: "", headline: "", items: [], unfinished: false };
}
