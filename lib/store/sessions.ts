import { listedUntil } from "../features/attention/listing.ts";
import type { Session } from "../session/session.ts";
import type { Store } from "./store.ts";

export interface StoredSession {
  /** Our own number for the session. Other tables refer to it. */
  key: number;
  /** Grows with every save, so that a hook can tell whether another one got there first. */
  revision: number;
  session: Session;
}

interface Row {
  key: number;
  revision: number;
  document: string;
}

export function findSession(store: Store, host: string, id: string): StoredSession | undefined {
  const row = store.get<Row>("SELECT key, revision, document FROM sessions WHERE host = ? AND id = ?", host, id);
  return row && fromRow(row);
}

/** Adds `session` unless another hook just did, and returns the stored one. */
export function addSession(store: Store, session: Session): StoredSession {
  const { host, id } = session;
  const sql = "INSERT OR IGNORE INTO sessions (host, id, revision, listed_until, document) VALUES (?, ?, 0, ?, ?)";
  store.run(sql, host, id, listedUntil(session), JSON.stringify(session));
  return findSession(store, host, id)!;
}

/** Returns false, and saves nothing, when the session has been saved since it was read. */
export function saveSession(store: Store, { key, revision, session }: StoredSession): boolean {
  const sql =
    "UPDATE sessions SET listed_until = ?, document = ?, revision = revision + 1 WHERE key = ? AND revision = ?";
  return store.run(sql, listedUntil(session), JSON.stringify(session), key, revision) === 1;
}

/** Every session, the most recently active first. */
export function allSessions(store: Store): StoredSession[] {
  return store.all<Row>("SELECT key, revision, document FROM sessions").map(fromRow)
    .sort((a, b) => b.session.updatedAt - a.session.updatedAt);
}

/** The sessions that the board may show. */
export function listedSessions(store: Store, now: number): StoredSession[] {
  return store.all<Row>("SELECT key, revision, document FROM sessions WHERE listed_until > ?", now).map(fromRow);
}

function fromRow({ key, revision, document }: Row): StoredSession {
  return { key, revision, session: JSON.parse(document) };
}
