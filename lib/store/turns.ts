import type { TurnRecord } from "../model/turn.ts";
import type { Store } from "./store.ts";

/** Keeps a turn that the next one has replaced. */
export function keepTurn(store: Store, session: number, record: TurnRecord): void {
  const { number, startedAt } = record.turn;
  store.run("INSERT OR REPLACE INTO turns VALUES (?, ?, ?, ?)", session, number, startedAt, JSON.stringify(record));
}

export function earlierTurn(store: Store, session: number, number: number): TurnRecord | undefined {
  const row = store.get<{ document: string }>(
    "SELECT document FROM turns WHERE session = ? AND number = ?",
    session,
    number,
  );
  return row && JSON.parse(row.document);
}

/** The earlier turns from that number on, oldest first. */
export function turnsOf(store: Store, session: number, from: number): TurnRecord[] {
  const sql = "SELECT document FROM turns WHERE session = ? AND number >= ? ORDER BY number";
  return store.all<{ document: string }>(sql, session, from).map(({ document }) => JSON.parse(document));
}

/** The last earlier turn to begin before that time, which may have gone on past it. */
export function lastTurnBefore(store: Store, session: number, time: number): number | undefined {
  const sql = "SELECT number FROM turns WHERE session = ? AND started_at < ? ORDER BY number DESC LIMIT 1";
  return store.get<{ number: number }>(sql, session, time)?.number;
}

export function firstKeptTurn(store: Store, session: number): number | undefined {
  const sql = "SELECT number FROM turns WHERE session = ? ORDER BY number LIMIT 1";
  return store.get<{ number: number }>(sql, session)?.number;
}

export function saveAnswer(store: Store, session: number, turn: number, at: number, text: string): void {
  // The same stop comes a second time, from the journal, when the store failed while it was judged.
  const sql = "INSERT INTO answers (session, turn, at, text) SELECT ?, ?, ?, ? " +
    "WHERE NOT EXISTS (SELECT 1 FROM answers WHERE session = ? AND turn = ? AND at = ? AND text = ?)";
  store.run(sql, session, turn, at, text, session, turn, at, text);
}

/** Every answer given in a turn, oldest first. */
export function answersOf(store: Store, session: number, turn: number): string[] {
  const sql = "SELECT text FROM answers WHERE session = ? AND turn = ? ORDER BY key";
  return store.all<{ text: string }>(sql, session, turn).map((row) => row.text);
}
