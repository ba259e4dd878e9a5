// Items that have left the inbox. They have a table of their own, so that a session's document stays small.
import type { SettledItem } from "../model/attention.ts";
import type { Store } from "./store.ts";

const MAX_OF_A_SESSION = 500;

export function addSettled(store: Store, session: number, items: readonly SettledItem[]): void {
  for (const item of items) {
    store.run(
      "INSERT OR REPLACE INTO settled_items VALUES (?, ?, ?, ?)",
      session,
      item.id,
      item.at,
      JSON.stringify(item),
    );
  }
  const kept = "SELECT id FROM settled_items WHERE session = ? ORDER BY at DESC LIMIT ?";
  store.run(`DELETE FROM settled_items WHERE session = ? AND id NOT IN (${kept})`, session, session, MAX_OF_A_SESSION);
}

/** The latest first. */
export function settledItems(store: Store, session: number): SettledItem[] {
  const sql = "SELECT document FROM settled_items WHERE session = ? ORDER BY at DESC, rowid";
  return store.all<{ document: string }>(sql, session).map(({ document }) => JSON.parse(document));
}

export function dropSettled(store: Store, session: number, id: string): void {
  store.run("DELETE FROM settled_items WHERE session = ? AND id = ?", session, id);
}
