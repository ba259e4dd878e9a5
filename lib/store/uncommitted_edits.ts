// Which session has edited which file, and not yet committed it. Kept apart so that an edit needs one look-up.
import { sep } from "node:path";
import type { Session } from "../model/session.ts";
import { sessionWithKey } from "./sessions.ts";
import type { Store } from "./store.ts";

export function addUncommittedEdits(store: Store, session: number, paths: Iterable<string>): void {
  for (const path of paths) store.run("INSERT OR IGNORE INTO uncommitted_edits VALUES (?, ?)", path, session);
}

export function replaceUncommittedEdits(store: Store, session: number, paths: readonly string[]): void {
  const [last, next] = [new Set(uncommittedEditsOf(store, session)), new Set(paths)];
  for (const path of last.difference(next)) {
    store.run("DELETE FROM uncommitted_edits WHERE path = ? AND session = ?", path, session);
  }
  addUncommittedEdits(store, session, next.difference(last));
}

export function uncommittedEditsOf(store: Store, session: number): string[] {
  const sql = "SELECT path FROM uncommitted_edits WHERE session = ? ORDER BY path";
  return store.all<{ path: string }>(sql, session).map(({ path }) => path);
}

/** The sessions but one that have uncommitted edits at or under `path`. */
export function editorsOf(store: Store, path: string, except: number): Session[] {
  const sql = "SELECT DISTINCT session FROM uncommitted_edits " +
    "WHERE path >= ? AND path < ? AND (path = ? OR path > ?) AND session != ?";
  return store.all<{ session: number }>(sql, path, `${path}${sep}\u{10ffff}`, path, path + sep, except)
    .flatMap(({ session }) => sessionWithKey(store, session) ?? []);
}
