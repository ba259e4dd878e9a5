import type { Change } from "../model/workspace.ts";
import type { Store } from "./store.ts";

/** What one undo wrote. It is stored before the first file is touched. */
export interface UndoRecord {
  key?: number;
  /** Such as "turn 3". */
  what: string;
  at: number;
  /** Those that found the changes which it takes back. */
  scans?: { first: number; last: number };
  files: Pick<Change, "path" | "tree" | "before" | "after" | "ignored">[];
  /** A redo that was killed leaves it `done`, so that the next one goes on with it. */
  state: "begun" | "done" | "redone";
}

/** Returns its key. */
export function saveUndo(store: Store, session: number, { key, ...record }: UndoRecord): number {
  const sql = "INSERT OR REPLACE INTO undos VALUES (?, ?, ?) RETURNING key";
  return store.all<{ key: number }>(sql, key ?? null, session, JSON.stringify(record))[0]!.key;
}

/** The latest that has not been taken back. */
export function lastUndo(store: Store, session: number): UndoRecord | undefined {
  const sql = "SELECT key, document FROM undos WHERE session = ? AND document ->> '$.state' != 'redone' " +
    "ORDER BY key DESC LIMIT 1";
  const row = store.get<{ key: number; document: string }>(sql, session);
  return row && { ...JSON.parse(row.document), key: row.key };
}

/** Those that are finished and have not been taken back. */
export function standingUndos(store: Store, session: number): UndoRecord[] {
  const sql = "SELECT document FROM undos WHERE session = ? AND document ->> '$.state' = 'done'";
  return store.all<{ document: string }>(sql, session).map(({ document }) => JSON.parse(document));
}
