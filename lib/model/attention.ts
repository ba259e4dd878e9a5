import type { HostProcess } from "../base/processes.ts";
import type { Damage } from "./turn.ts";

/** Something that an agent's report leaves to the user. */
export interface OwedItem {
  /** It stays the same for as long as the item is open. */
  id: string;
  /** The sequence number of the event that last brought it up. */
  raised?: number;
  kind: "decision" | "pending" | "broken";
  title: string;
  detail: string;
  /** Set for what is no item of a report: what handback itself has found, or the host's question about a plan. */
  reason?:
    | "loss"
    | "false-claim"
    | "tests-failed"
    | "tests-unverified"
    | "tests-weakened"
    | "no-answer"
    | "secret"
    | "lock"
    | "question"
    | "plan";
  /** For a BROKEN item: the user has typed since. The turn's end decides whether that settled it. */
  followedBy?: "question" | "other";
  /** The user has gone on to something else, so a bare "yes" or "done" is no longer about it. */
  passedOver?: boolean;
  /** The files that were lost. */
  paths?: string[];
}

/** An item that has left the inbox. */
export interface SettledItem extends Omit<OwedItem, "kind" | "reason"> {
  kind: OwedItem["kind"] | "permission";
  reason?: OwedItem["reason"] | "guard" | "unfinished" | "usage-limit";
  /** `resolved`: later work took its place. */
  how: "answered" | "dismissed" | "resolved";
  at: number;
  /** It stood for the agent's state, such as a dialog, and was never among the stored items. */
  ofState?: boolean;
}

/** Where the user has a session open. */
export interface Place {
  process?: HostProcess;
  server?: HostProcess;
  tmux?: { socket: string; pane: string };
  /** The session's name in the host. */
  name?: string;
  /** It is known that no person is at the session. */
  headless?: boolean;
}

export type State = "working" | "needs-input" | "done" | "stale" | "ended";

/** Why an agent is in its state, where there is more to say. */
export type Cause =
  | "permission"
  | "question"
  | "plan"
  | "usage-limit"
  | "api-error"
  | "goal"
  | "background"
  | "interrupted"
  | "process-gone"
  | "silent";

/** A state that no event has told of, from the host's own files or its screen. */
export interface Sighting {
  state: Exclude<State, "ended">;
  cause?: Cause;
  why?: string;
}

/** What the board shows of a session, as far as events have told. */
export interface AttentionState extends Place {
  /** `idle`: it has had no prompt yet. `failed`: the host gave up on the turn. */
  phase: "idle" | "working" | "done" | "interrupted" | "failed" | "ended";
  /** When the state that the user sees began. */
  since: number;
  task: string;
  headline: string;
  /** The folder of its latest event, where that is not the project's top. */
  cwd?: string;
  /** That of the latest turn. */
  damage?: Damage[];
  /** The user has taken back all that the latest turn changed. */
  undone?: boolean;
  items: OwedItem[];
  /** Those of an answer that was sent back. They are owed if no other answer takes its place. */
  heldBack?: Omit<OwedItem, "id">[];
  /** Those that have just left. Saving the session moves them to a table of their own. */
  settled?: SettledItem[];
  /** The ids of dismissed items that stand for its state. */
  dismissed?: string[];
  /** The latest report has work IN PROGRESS. */
  unfinished: boolean;
  /** The title of that work. */
  inProgress?: string;
  /** When the user last went on to something else. The guard's earlier codes then leave the inbox. */
  movedOnAt?: number;
  /** The ids of the items that were open at the last stop. */
  announced?: string[];
  /** The id of an item whose alert was held back, because the user was at the agent. */
  withheld?: string;
  /** The user has dismissed all that happened up to then. */
  dismissedAt?: number;
  /** The last turn whose end was announced. */
  announcedTurn?: number;
  /** Fingerprints of the other agents' files that this one has been warned of. */
  warnedOf: string[];
}
