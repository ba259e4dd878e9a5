import { readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Config } from "../config/config.ts";
import { pruneLog } from "./log/prune.ts";
import { choreDoneAt, noteChore } from "./chores.ts";
import type { Store } from "./store.ts";

const DAY_MS = 24 * 3600 * 1000;
/** A call only matters until the next look at the files. */
const CALL_DAYS = 2;

export function isPruneDue(store: Store, now: number): boolean {
  const last = choreDoneAt(store, "prune") ?? 0;
  return Math.abs(now - last) >= DAY_MS;
}

/** Drops what is older than the retention rule allows. The caller holds a transaction. */
export function prune(store: Store, stateDir: string, { days, logDays }: Config["retention"], now: number): void {
  const before = now - days * DAY_MS;
  store.run("DELETE FROM sessions WHERE json_extract(document, '$.updatedAt') < ?", before);
  for (const table of ["answers", "calls", "evidence", "holds"]) {
    store.run(`DELETE FROM ${table} WHERE session NOT IN (SELECT key FROM sessions)`);
  }
  store.run("DELETE FROM answers WHERE at < ?", before);
  store.run("DELETE FROM calls WHERE started_at < ?", now - CALL_DAYS * DAY_MS);
  pruneLog(store, stateDir, now - logDays * DAY_MS);
  removeOldFiles(join(stateDir, "status"), now - DAY_MS);
  store.run("DELETE FROM chores WHERE at < ?", before);
  noteChore(store, "prune", now);
}

function removeOldFiles(dir: string, before: number): void {
  if (!statSync(dir, { throwIfNoEntry: false })) return;
  for (const file of readdirSync(dir).map((name) => join(dir, name))) {
    if ((statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? Infinity) < before) rmSync(file, { force: true });
  }
}
