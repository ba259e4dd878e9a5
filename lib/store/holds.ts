// Which session holds which file: edited, and not yet committed. Kept apart so that an edit needs one look-up.
import type { Session } from "../session/session.ts";
import type { Store } from "./store.ts";

const MAX_HELD = 1000;

export function addHolds(store: Store, session: number, paths: readonly string[]): void {
  if (paths.length === 0) return;
  const sql = "INSERT OR IGNORE INTO holds (path, session) SELECT value, ? FROM json_each(?)";
  store.run(sql, session, JSON.stringify(paths.slice(0, MAX_HELD)));
}

export function replaceHolds(store: Store, session: number, paths: readonly string[]): void {
  store.run("DELETE FROM holds WHERE session = ?", session);
  addHolds(store, session, paths);
}

export function heldBy(store: Store, session: number): string[] {
  return store.all<{ path: string }>("SELECT path FROM holds WHERE session = ? ORDER BY path", session).map((
    { path },
  ) => path);
}

export function holdersOf(store: Store, path: string, except: number): Session[] {
  const sql = "SELECT document FROM holds JOIN sessions ON key = session WHERE path = ? AND session != ?";
  return store.all<{ document: string }>(sql, path, except).map(({ document }) => JSON.parse(document));
}
