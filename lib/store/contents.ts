// The bytes that checkpoints save: one private file for each content, named by its hash.
import { mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { writeAtomically } from "../base/atomic_write.ts";
import { entriesIn, statOf } from "../base/disk.ts";
import { objectIdOf } from "../git/object_id.ts";
import { readValue, writeValue } from "./marks.ts";
import type { Store } from "./store.ts";

/** What a file takes on a usual disk. */
const BLOCK_BYTES = 4096;
/** Past the cap, this share of it is kept, so that the next file does not start the work again. */
const KEPT_SHARE = 0.9;
const DAY_MS = 24 * 3600 * 1000;

export function contentsDir(stateDir: string): string {
  return join(stateDir, "checkpoints");
}

export function contentFile(stateDir: string, id: string): string {
  return join(contentsDir(stateDir), id);
}

/** Saves `bytes` so that they outlast a power cut, even over a damaged copy. */
export function saveDurably(store: Store, id: string, bytes: Buffer, now: number): void {
  mkdirSync(contentsDir(store.dir), { recursive: true, mode: 0o700 });
  writeAtomically(contentFile(store.dir, id), bytes, { mode: 0o600, durable: true });
  store.transaction(() => noteContents(store, new Map([[id, bytes.length]]), now));
}

export function readContent(stateDir: string, id: string): Buffer | "missing" | "damaged" {
  try {
    if (!statOf(contentFile(stateDir, id))?.isFile()) return "missing";
    const bytes = readFileSync(contentFile(stateDir, id));
    return objectIdOf(bytes, id.length) === id ? bytes : "damaged";
  } catch {
    return "damaged";
  }
}

/** Enters files that have been written, by id and size. The caller holds a transaction. */
export function noteContents(store: Store, sizes: ReadonlyMap<string, number>, now: number): void {
  let added = 0;
  for (const [id, size] of sizes) {
    const onDisk = Math.max(1, Math.ceil(size / BLOCK_BYTES)) * BLOCK_BYTES;
    if (store.run("INSERT OR IGNORE INTO contents VALUES (?, ?, ?)", id, onDisk, now) > 0) added += onDisk;
    else markUsed(store, id, now);
  }
  if (added > 0) writeValue(store, "saved bytes", savedBytes(store) + added);
}

export function markUsed(store: Store, id: string, now: number): void {
  store.run("UPDATE contents SET used_at = ? WHERE id = ?", now, id);
}

export function savedBytes(store: Store): number {
  return readValue<number>(store, "saved bytes") ?? 0;
}

/** Drops the oldest contents until they fit. The caller holds a transaction. */
export function keepUnder(store: Store, maxBytes: number, now: number): void {
  let total = savedBytes(store);
  if (total <= maxBytes) return;
  const oldestFirst = store.all<Row>(`SELECT id, size FROM contents ORDER BY id IN (${IN_USE}), used_at`, now);
  drop(store, oldestFirst.filter(({ size }) => total > maxBytes * KEPT_SHARE && (total -= size, true)));
}

/** Drops what was last needed before that time, and files that a killed hook left. The caller holds a transaction. */
export function pruneContents(store: Store, before: number, now: number): void {
  drop(store, store.all<Row>(`SELECT id, size FROM contents WHERE used_at < ? AND id NOT IN (${IN_USE})`, before, now));
  const known = new Set(store.all<Row>("SELECT id FROM contents").map(({ id }) => id));
  for (const { name } of entriesIn(contentsDir(store.dir))) {
    const file = contentFile(store.dir, name);
    if (!known.has(name) && (statOf(file)?.ctimeMs ?? now) < now - DAY_MS) rmSync(file, { force: true });
  }
}

interface Row {
  id: string;
  size: number;
}

/** What a running session's files hold now is what its next turn would be taken back to, however old it is. */
const IN_USE = "SELECT coalesce(state ->> '$.content.id', '') FROM snapshots " +
  "WHERE session IN (SELECT key FROM sessions WHERE listed_until > ?)";

function drop(store: Store, rows: Row[]): void {
  if (rows.length === 0) return;
  for (const { id } of rows) {
    store.run("DELETE FROM contents WHERE id = ?", id);
    rmSync(contentFile(store.dir, id), { force: true });
  }
  writeValue(store, "saved bytes", savedBytes(store) - rows.reduce((sum, { size }) => sum + size, 0));
}
