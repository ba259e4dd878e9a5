import type { Session } from "../model/session.ts";
import type { WritingCall } from "../model/workspace.ts";
import type { Store } from "./store.ts";

interface Row {
  started: number;
  session: number;
  id: string;
  started_at: number;
  ended_at: number | null;
  ended: number | null;
  footprint: string;
}

export function saveCall(
  store: Store,
  { started, ended, session, id, startedAt, endedAt, ...rest }: WritingCall,
): void {
  const values = [started, ended ?? null, session, id, startedAt, endedAt ?? null, JSON.stringify(rest)];
  store.run("INSERT OR REPLACE INTO writing_calls VALUES (?, ?, ?, ?, ?, ?, ?)", ...values);
}

export function dropCall(store: Store, started: number): void {
  store.run("DELETE FROM writing_calls WHERE started = ?", started);
}

/** The call whose start has that sequence number. */
export function callStartedBy(store: Store, started: number): WritingCall | undefined {
  const row = store.get<Row>("SELECT * FROM writing_calls WHERE started = ?", started);
  return row && fromRow(row);
}

/** The calls of every session that had not ended by the event with that sequence number, oldest first. */
export function callsAfter(store: Store, sequence: number): WritingCall[] {
  const sql = "SELECT * FROM writing_calls WHERE ended > ? UNION ALL SELECT * FROM writing_calls WHERE ended IS NULL";
  return store.all<Row>(sql, sequence).sort((a, b) => a.started - b.started).map(fromRow);
}

/** One session's calls that have ended since its last scan. */
export function unscannedCalls(store: Store, { key, sequence, workspace: { scannedThrough } }: Session): WritingCall[] {
  if (sequence <= scannedThrough) return [];
  const sql = "SELECT * FROM writing_calls WHERE ended > ? AND ended <= ? AND session = ?";
  return store.all<Row>(sql, scannedThrough, sequence, key).map(fromRow);
}

function fromRow({ footprint, started, session, id, started_at, ended_at, ended }: Row): WritingCall {
  const window = { started, startedAt: started_at, endedAt: ended_at ?? undefined, ended: ended ?? undefined };
  return { ...JSON.parse(footprint), session, id, ...window };
}
