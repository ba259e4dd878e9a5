import { basename } from "node:path";
import type { Adapter } from "../../model/adapter.ts";
import type { TestState } from "../../model/proof.ts";
import { type Session, SHOW_ENDED_MS } from "../../model/session.ts";
import { listedSessions } from "../../store/sessions.ts";
import { shortIdsIn } from "../../store/short_ids.ts";
import type { Store } from "../../store/store.ts";
import type { Env } from "../../base/paths.ts";
import { isAlive } from "../../base/processes.ts";
import { type InboxItem, inboxOf } from "./inbox.ts";

/** With no process to watch, an agent that has been silent for this long is taken to be gone. */
const SILENCE_MS = 30 * 60 * 1000;
/** A host updates its own files a moment after it has told us. */
const SETTLE_MS = 1500;

/** A process id is not given out again at once, so for an idle agent the costlier check can wait. */
const CLOSE_LOOK_MS = 5 * 60 * 1000;

export type State = "working" | "needs-input" | "done" | "stale" | "ended";
/** Why a row stands where it does, neediest first. */
export const NEEDS = ["input", "owed", "stale", "done", "working", "idle", "ended"] as const;
export type Need = (typeof NEEDS)[number];

export interface Row {
  session: Session;
  /** A start of its id that every command accepts. */
  shortId: string;
  /** The name of the project's folder. */
  project: string;
  state: State;
  need: Need;
  since: number;
  tests: TestState;
  /** The question asked, the answer's headline, or why it is stale. */
  headline: string;
  inbox: InboxItem[];
}

export type Adapters = (host: string) => Adapter | undefined;

/** Every agent that is worth showing, the neediest first, and of those the one that has waited longest. */
export function readBoard(store: Store, adapters: Adapters, env: Env, now: number): Row[] {
  const ids = shortIdsIn(store);
  return listedSessions(store, now).map((session) => rowOf(session, adapters, env, now, ids.get(session.id))).filter((
    row,
  ) => isShown(row, now))
    .sort((a, b) =>
      NEEDS.indexOf(a.need) - NEEDS.indexOf(b.need) ||
      (a.need === "done" || a.need === "ended" ? b.since - a.since : a.since - b.since)
    );
}

export function rowOf(session: Session, adapters: Adapters, env: Env, now: number, shortId: string = session.id): Row {
  const { attention, proof: { tests } } = session;
  const { state, why } = stateOf(session, adapters(session.host), env, now);
  const inbox = inboxOf(session, now, state === "needs-input");
  const seen = (attention.dismissedAt ?? 0) >= attention.since;
  const stopped = state === "done" || state === "ended";
  const owed = (inbox.length > 0 && state !== "working") || (stopped && attention.unfinished) ||
    (state === "done" && tests === "failed" && !seen);
  const idle = state === "done" && (attention.phase === "idle" || seen);
  return {
    session,
    shortId,
    project: basename(session.root),
    state,
    need: state === "needs-input" ? "input" : owed ? "owed" : idle ? "idle" : state,
    since: why ? session.updatedAt : attention.since,
    tests,
    headline: why ?? inbox[0]?.title ?? (attention.phase === "idle" ? "No prompt yet" : attention.headline),
    inbox,
  };
}

function isShown({ session, state, need }: Row, now: number): boolean {
  if (need === "owed" || (state !== "ended" && state !== "stale")) return true;
  const dismissed = (session.attention.dismissedAt ?? 0) >= session.updatedAt;
  return !dismissed && (state === "stale" || now - session.updatedAt < SHOW_ENDED_MS);
}

function stateOf(
  session: Session,
  adapter: Adapter | undefined,
  env: Env,
  now: number,
): { state: State; why?: string } {
  const { waits, attention: { phase, process, headline } } = session;
  if (phase === "ended") return { state: "ended" };
  const quiet = now - session.updatedAt;
  const busy = phase === "working" || waits.length > 0;
  if (process && !isAlive(process, busy || quiet > CLOSE_LOOK_MS)) {
    return busy ? { state: "stale", why: "Its process is gone" } : { state: "ended" };
  }
  if (!busy) {
    if (phase === "interrupted" || phase === "failed") {
      return { state: "stale", why: phase === "failed" ? headline : "Interrupted" };
    }
    return { state: "done" };
  }

  const activity = quiet > SETTLE_MS ? adapter?.activity?.(session, env) : undefined;
  if (activity === "idle" && session.turn.outcome !== "waiting") return { state: "stale", why: "Interrupted" };
  // No event says that the user approved a long command, but the host is busy again.
  if (waits.length > 0) {
    return { state: activity === "busy" && waits.every(({ agentId }) => !agentId) ? "working" : "needs-input" };
  }
  if (!process && quiet > SILENCE_MS) return { state: "stale", why: "No sign of life" };
  return { state: "working" };
}
