import type { Run } from "../model/run.ts";
import type { Store } from "./store.ts";

export function addRun(store: Store, session: number, run: Run): void {
  store.run("INSERT INTO runs (session, turn, document) VALUES (?, ?, ?)", session, run.turn, JSON.stringify(run));
}

/** Oldest first. */
export function latestRuns(store: Store, session: number, most: number): Run[] {
  const sql = "SELECT document FROM runs WHERE session = ? ORDER BY turn DESC, key DESC LIMIT ?";
  return store.all<{ document: string }>(sql, session, most).map(({ document }) => JSON.parse(document)).reverse();
}

export function runsOfTurn(store: Store, session: number, turn: number): Run[] {
  const sql = "SELECT document FROM runs WHERE session = ? AND turn = ? ORDER BY key";
  return store.all<{ document: string }>(sql, session, turn).map(({ document }) => JSON.parse(document));
}
