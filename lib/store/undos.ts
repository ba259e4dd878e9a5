import { existsSync } from "node:fs";
import type { Change } from "../model/workspace.ts";
import type { Store } from "./store.ts";

export interface UndoneFile extends Pick<Change, "path" | "tree" | "before" | "after" | "ignored"> {
  /** Where `before` lies in the kept folder. */
  kept?: string;
  /** The files of one move share it. */
  move?: string;
  /** Some of the turn's change to it was left. */
  partly?: boolean;
}

/** What one undo wrote. It is stored before the first file is touched. */
export interface UndoRecord {
  key?: number;
  /** Such as "turn 3". */
  what: string;
  at: number;
  /** Those that found the changes which it takes back. */
  scans?: { first: number; last: number };
  files: UndoneFile[];
  /** The folder for what it displaced. */
  kept?: string;
  /** Each work tree that it wrote in, with the branch that the changes were made on. */
  branches?: [tree: string, branch: string][];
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

/** The sessions with an undo that can still be taken back from its kept folder. */
export function sessionsWithKeptFiles(store: Store): number[] {
  const sql = "SELECT session, document ->> '$.kept' AS kept FROM undos WHERE document ->> '$.state' != 'redone'";
  return store.all<{ session: number; kept: string | null }>(sql).filter(({ kept }) => kept && existsSync(kept))
    .map(({ session }) => session);
}

/** Those that are finished and have not been taken back. */
export function standingUndos(store: Store, session: number): UndoRecord[] {
  const sql = "SELECT document FROM undos WHERE session = ? AND document ->> '$.state' = 'done'";
  return store.all<{ document: string }>(sql, session).map(({ document }) => JSON.parse(document));
}
