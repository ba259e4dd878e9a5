import type { Store } from "./store.ts";

export function saveAnswer(store: Store, session: number, turn: number, at: number, text: string): void {
  // The same stop can come a second time, from the spool.
  const sql = "INSERT INTO answers (session, turn, at, text) SELECT ?, ?, ?, ? " +
    "WHERE NOT EXISTS (SELECT 1 FROM answers WHERE session = ? AND turn = ? AND at = ? AND text = ?)";
  store.run(sql, session, turn, at, text, session, turn, at, text);
}

/** Every answer given in a turn, oldest first. */
export function answersOf(store: Store, session: number, turn: number): string[] {
  const sql = "SELECT text FROM answers WHERE session = ? AND turn = ? ORDER BY key";
  return store.all<{ text: string }>(sql, session, turn).map((row) => row.text);
}
