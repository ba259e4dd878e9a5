import type { HostProcess } from "../base/processes.ts";

/** Something that an agent's report leaves to the user. */
export interface OwedItem {
  /** It stays the same for as long as the item is open. */
  id: string;
  kind: "decision" | "pending" | "broken";
  title: string;
  detail: string;
  /** Set for what handback itself has found. No prompt settles such an item. */
  reason?: "loss";
  /** The files that were lost. */
  paths?: string[];
}

/** Where the user has a session open. */
export interface Place {
  process?: HostProcess;
  server?: HostProcess;
  tmux?: { socket: string; pane: string };
}

/** What the board shows of a session, as far as events have told. */
export interface AttentionState extends Place {
  /** `idle`: it has had no prompt yet. `failed`: the host gave up on the turn. */
  phase: "idle" | "working" | "done" | "interrupted" | "failed" | "ended";
  /** When the state that the user sees began. */
  since: number;
  task: string;
  headline: string;
  items: OwedItem[];
  /** The latest report has work IN PROGRESS. */
  unfinished: boolean;
  /** The user has dismissed all that happened up to then. */
  dismissedAt?: number;
  /** The last turn whose end was announced. */
  announcedTurn?: number;
  /** Fingerprints of the other agents' files that this one has been warned of. */
  warnedOf: string[];
}
