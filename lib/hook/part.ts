import type { LogRecord } from "../store/log/record.ts";
import type { Session } from "../session/session.ts";
import type { Store } from "../store/store.ts";
import type { Env } from "../base/paths.ts";
import type { Adapter } from "../model/adapter.ts";
import type { Event } from "../model/event.ts";
import type { Finding, GateInput } from "./gate.ts";
import type { Verdict } from "../model/verdict.ts";

/** One event, as it arrived. */
export interface Delivery {
  host: string;
  adapter: Adapter;
  event: Event;
  env: Env;
  now: number;
  /** Set for an event that is entered late, from the spool. The host has had its answer, and the files have moved on. */
  spooledAs?: string;
}

/** Where a part gets its facts from. */
export interface Surroundings extends Delivery {
  store: Store;
  /** The session's key in the store. */
  key: number;
}

/** A gate's input that may be changed. All of it is saved at once afterwards, or thrown away and judged again. */
export interface Draft<E extends Event = Event> extends GateInput<E> {
  session: Session;
  key: number;
  log(entry: Pick<LogRecord, "kind" | "summary" | "detail">): void;
  /** Runs in the transaction that saves the session. */
  onSave(write: (store: Store) => void): void;
}

/** One of the product's jobs, in up to three steps. Each step runs for all parts before the next begins. */
export interface Part {
  name: string;
  /** Notes in the draft what has happened. */
  record?(draft: Draft): void;
  gate?(input: GateInput): Finding[];
  /** Notes what follows from the verdict, and may add to what it says. */
  settle?(draft: Draft, verdict: Verdict): Finding[] | void;
}
