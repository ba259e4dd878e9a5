import type { Footprint, WritingCall } from "../model/workspace.ts";
import type { Store } from "./store.ts";

interface Row {
  session: number;
  id: string;
  started_at: number;
  ended_at: number | null;
  ended: number | null;
  footprint: string;
}

/** `started` is the sequence number of the call's start. */
export function addCall(
  store: Store,
  started: number,
  { session, id, startedAt }: Pick<WritingCall, "session" | "id" | "startedAt">,
  footprint: Footprint,
): void {
  const sql = "INSERT INTO writing_calls (started, session, id, started_at, footprint) VALUES (?, ?, ?, ?, ?)";
  store.run(sql, started, session, id, startedAt, JSON.stringify(footprint));
}

export function endCall(store: Store, started: number, ended: number, at: number): void {
  store.run("UPDATE writing_calls SET ended = ?, ended_at = ? WHERE started = ?", ended, at, started);
}

/** The calls of every session that had not ended by the event with that sequence number, oldest first. */
export function callsAfter(store: Store, sequence: number): WritingCall[] {
  const sql = "SELECT * FROM writing_calls WHERE ended > ? UNION ALL SELECT * FROM writing_calls WHERE ended IS NULL";
  return store.all<Row & { started: number }>(sql, sequence).sort((a, b) => a.started - b.started).map((row) => ({
    ...JSON.parse(row.footprint),
    session: row.session,
    id: row.id,
    startedAt: row.started_at,
    endedAt: row.ended_at ?? undefined,
    ended: row.ended ?? undefined,
  }));
}
