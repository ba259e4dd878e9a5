import { basename } from "node:path";
import type { Adapter } from "../../model/adapter.ts";
import { type Session, SHOW_ENDED_MS } from "../../model/session.ts";
import { listedSessions } from "../../store/sessions.ts";
import type { Store } from "../../store/store.ts";
import type { Env } from "../../base/paths.ts";
import type { Cause, State } from "../../model/attention.ts";
import { inboxOf } from "./inbox.ts";
import type { InboxItem } from "./inbox_item.ts";
import { treeOf } from "./location.ts";
import { endsBadly } from "./record.ts";
import { stateOf } from "./state.ts";
import { noAnswer } from "./warnings.ts";

export type { State };
/** Why a row stands where it does, neediest first. */
export const NEEDS = ["input", "owed", "stale", "done", "working", "idle", "ended"] as const;
export type Need = (typeof NEEDS)[number];

export interface Row {
  session: Session;
  /** A start of its id that every command accepts. */
  shortId: string;
  /** The work tree that it is in, and that folder's name. */
  tree: string;
  project: string;
  state: State;
  cause?: Cause;
  /** It is `input` or `owed` exactly when the inbox has something. */
  need: Need;
  since: number;
  /** It has ended, or is a headless run that has stopped. */
  isOver: boolean;
  /** The question asked, the answer's headline, or why it is stale. */
  headline: string;
  inbox: InboxItem[];
}

export type Adapters = (host: string) => Adapter | undefined;

/** Every agent that is worth showing, the neediest first, and of those the one that has waited longest. `ids` are the short ones. */
export function readBoard(store: Store, adapters: Adapters, env: Env, now: number, ids?: Map<string, string>): Row[] {
  return listedSessions(store, now).map((session) => rowOf(session, adapters, env, now, ids?.get(session.id)))
    .filter((row) => isShown(row, now)).sort(byNeed);
}

type Place = Pick<Row, "need" | "since" | "isOver">;

/** What a finished run has left can wait, and a live agent that is stuck cannot. */
function rankOf({ need, isOver }: Place): number {
  if (!isOver || (need !== "owed" && need !== "stale")) return NEEDS.indexOf(need);
  return NEEDS.indexOf("stale") + (need === "owed" ? 0.3 : 0.6);
}

export function byNeed(a: Place, b: Place): number {
  return rankOf(a) - rankOf(b) ||
    (a.need === "done" || a.need === "ended" ? b.since - a.since : a.since - b.since);
}

export function rowOf(session: Session, adapters: Adapters, env: Env, now: number, shortId: string = session.id): Row {
  const { attention } = session;
  const { state, cause, why } = stateOf(session, adapters(session.host), env, now);
  // A headless run can die with no event at all.
  const ofState = (state === "stale" || state === "ended") && endsBadly(session)
    ? noAnswer(why ?? (attention.phase === "failed" ? attention.headline : undefined))
    : state === "needs-input" && cause === "usage-limit"
    ? { kind: "decision", reason: cause, title: why!, detail: "Its dialog waits in its terminal." } as const
    : state === "needs-input" && cause === "permission" && session.waits.length === 0
    ? { kind: "permission", title: why!, detail: "It can be answered only in its terminal." } as const
    : undefined;
  const inbox = inboxOf(session, now, state, ofState);
  const seen = (attention.dismissedAt ?? 0) >= attention.since;
  const idle = state === "done" && (attention.phase === "idle" || seen);
  const tree = treeOf(session);
  const isHeld = state === "needs-input";
  const said = attention.phase === "idle" ? "No prompt yet" : attention.headline;
  return {
    session,
    shortId,
    tree,
    project: basename(tree),
    isOver: state === "ended" || (attention.headless === true && (state === "done" || state === "stale")),
    state,
    cause,
    need: inbox.length > 0 ? (isHeld ? "input" : "owed") : idle || isHeld ? "idle" : state,
    since: why ? session.updatedAt : attention.since,
    headline: why ?? inbox[0]?.title ?? (attention.undone ? `Undone: ${said}` : said),
    inbox,
  };
}

function isShown({ session, state, need }: Row, now: number): boolean {
  if (need === "owed" || (state !== "ended" && state !== "stale")) return true;
  const dismissed = (session.attention.dismissedAt ?? 0) >= session.updatedAt;
  return !dismissed && (state === "stale" || now - session.updatedAt < SHOW_ENDED_MS);
}
