import { listedUntil, type Session } from "../model/session.ts";
import { addSettled } from "./settled_items.ts";
import type { Store } from "./store.ts";

interface Row {
  key: number;
  document: string;
}

export function findSession(store: Store, host: string, id: string): Session | undefined {
  const row = store.get<Row>("SELECT key, document FROM sessions WHERE host = ? AND id = ?", host, id);
  return row && fromRow(row);
}

export function sessionWithKey(store: Store, key: number): Session | undefined {
  const row = store.get<Row>("SELECT key, document FROM sessions WHERE key = ?", key);
  return row && fromRow(row);
}

/** The caller holds a transaction. */
export function addSession(store: Store, session: Omit<Session, "key">): Session {
  // Pruning goes by `updated_at`. It starts no earlier than the last session and never falls, whatever the clock says.
  const lastStart = "SELECT document ->> '$.startedAt' FROM sessions ORDER BY key DESC LIMIT 1";
  const sql = "INSERT INTO sessions (host, id, listed_until, updated_at, document) " +
    `VALUES (?, ?, ?, max(?, coalesce((${lastStart}), 0)), ?)`;
  store.run(sql, session.host, session.id, listedUntil(session), session.updatedAt, JSON.stringify(session));
  return findSession(store, session.host, session.id)!;
}

/** The caller has read the session in the same transaction. */
export function saveSession(store: Store, { key, attention: { settled, ...attention }, ...rest }: Session): void {
  const session = { ...rest, attention };
  if (settled?.length) addSettled(store, key, settled);
  const sql =
    "UPDATE sessions SET listed_until = ?, sequence = ?, updated_at = max(updated_at, ?), document = ? WHERE key = ?";
  store.run(sql, listedUntil(session), session.sequence, session.updatedAt, JSON.stringify(session), key);
}

/** Every session, the most recently active first. */
export function allSessions(store: Store): Session[] {
  return store.all<Row>("SELECT key, document FROM sessions ORDER BY sequence DESC, updated_at DESC").map(fromRow);
}

export function sessionIds(store: Store): string[] {
  return store.all<{ id: string }>("SELECT id FROM sessions").map(({ id }) => id);
}

export function hostsInUse(store: Store): string[] {
  return store.all<{ host: string }>("SELECT DISTINCT host FROM sessions").map(({ host }) => host);
}

/** The sessions that the board may show. */
export function listedSessions(store: Store, now: number): Session[] {
  return store.all<Row>("SELECT key, document FROM sessions WHERE listed_until > ?", now).map(fromRow);
}

function fromRow({ key, document }: Row): Session {
  return Object.assign(JSON.parse(document), { key });
}

/** Changes the latest state of a session, under the write lock. */
export function updateSession(store: Store, key: number, change: (session: Session) => Session): Session {
  return store.transaction(() => {
    const session = change(sessionWithKey(store, key)!);
    saveSession(store, session);
    return session;
  });
}
