import { rmSync } from "node:fs";
import { join } from "node:path";
import { entriesIn, statOf } from "../base/disk.ts";
import type { Config } from "../config/config.ts";
import { pruneContents } from "./contents.ts";
import { editCopiesDir } from "./edit_copies.ts";
import { pruneLog } from "./log/prune.ts";
import { readValue, writeValue } from "./marks.ts";
import type { Store } from "./store.ts";
import { sessionsWithKeptFiles } from "./undos.ts";

const DAY_MS = 24 * 3600 * 1000;
/** A call only matters until the next scan. */
const CALL_DAYS = 2;
const OF_A_TURN: readonly string[] = ["answers", "changes", "runs"];
const OF_A_SESSION: readonly string[] = [
  "turns",
  "ignored",
  "undos",
  "settled_items",
  "writing_calls",
  "snapshots",
  "own_files",
  "uncommitted_edits",
];

export function isPruneDue(store: Store, now: number): boolean {
  return Math.abs(now - (readValue<number>(store, "chore prune") ?? 0)) >= DAY_MS;
}

/** Drops what is older than the retention rule allows. The caller holds a transaction. */
export function prune(store: Store, config: Config, now: number): void {
  const { days, logDays } = config.retention;
  writeValue(store, "chore prune", now);
  // Ages count from the last day of use before this one, so a date far in the future makes nothing old.
  const { lastUse } = store.get<{ lastUse: number | null }>(
    "SELECT max(at) AS lastUse FROM (SELECT updated_at AS at FROM sessions UNION ALL SELECT started_at FROM turns) " +
      "WHERE at < ?",
    now - DAY_MS / 2,
  )!;
  if (lastUse === null) return;
  const before = lastUse - days * DAY_MS;
  pruneSessions(store, before);
  pruneTurns(store, before);
  store.run(
    "DELETE FROM writing_calls WHERE started < (SELECT min(started) FROM writing_calls WHERE started_at >= ?)",
    lastUse - CALL_DAYS * DAY_MS,
  );
  pruneLog(store, store.dir, lastUse - logDays * DAY_MS);
  pruneContents(store, lastUse - config.checkpoints.days * DAY_MS, now);
  for (const dir of [join(store.dir, "status"), editCopiesDir(store.dir)]) removeOldFiles(dir, now - DAY_MS);
}

/** Only what also comes before all that is kept, by sequence: a date far in the past makes nothing old either. */
function pruneSessions(store: Store, before: number): void {
  const firstKept = "SELECT min(sequence) FROM sessions WHERE updated_at >= ?";
  // A DECISION or a PENDING item is never lost to age.
  const owed = "SELECT 1 FROM json_each(document, '$.attention.items') " +
    "WHERE value ->> '$.kind' != 'broken' AND coalesce(value ->> '$.reason', 'secret') = 'secret'";
  const sql = `DELETE FROM sessions WHERE updated_at < ? AND sequence <= (${firstKept}) ` +
    `AND key NOT IN (SELECT value FROM json_each(?)) AND NOT EXISTS (${owed})`;
  if (store.run(sql, before, before, JSON.stringify(sessionsWithKeptFiles(store))) === 0) return;
  for (const table of [...OF_A_SESSION, ...OF_A_TURN]) {
    store.run(`DELETE FROM ${table} WHERE session NOT IN (SELECT key FROM sessions)`);
  }
}

function pruneTurns(store: Store, before: number): void {
  const sql =
    "SELECT session, coalesce(min(CASE WHEN started_at >= ? THEN number END), max(number) + 1) AS firstKept " +
    "FROM turns GROUP BY session HAVING min(started_at) < ?";
  for (const { session, firstKept } of store.all<{ session: number; firstKept: number }>(sql, before, before)) {
    store.run("DELETE FROM turns WHERE session = ? AND number < ?", session, firstKept);
    for (const table of OF_A_TURN) store.run(`DELETE FROM ${table} WHERE session = ? AND turn < ?`, session, firstKept);
  }
}

function removeOldFiles(dir: string, before: number): void {
  for (const file of entriesIn(dir).map(({ name }) => join(dir, name))) {
    if ((statOf(file)?.mtimeMs ?? Infinity) < before) rmSync(file, { force: true });
  }
}
