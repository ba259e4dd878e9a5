import type { Store } from "./store.ts";

export function saveAnswer(store: Store, session: number, turn: number, at: number, text: string): void {
  store.run("INSERT INTO answers (session, turn, at, text) VALUES (?, ?, ?, ?)", session, turn, at, text);
}

/** Every answer given in a turn, oldest first. */
export function answersOf(store: Store, session: number, turn: number): string[] {
  const sql = "SELECT text FROM answers WHERE session = ? AND turn = ? ORDER BY key";
  return store.all<{ text: string }>(sql, session, turn).map((row) => row.text);
}
