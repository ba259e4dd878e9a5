// A row to a file, so that a scan writes only what it found changed.
import type { Change, FileState, OwnFile, Snapshot } from "../model/workspace.ts";
import type { Store } from "./store.ts";

export function loadSnapshot(store: Store, session: number, tree: string): Snapshot {
  const sql = "SELECT name, state FROM snapshots WHERE session = ? AND tree = ?";
  return new Map(
    store.all<{ name: string; state: string }>(sql, session, tree).map(({ name, state }) => [name, JSON.parse(state)]),
  );
}

/** Writes how `next` differs from `last`. A file that is the same has the same object in both. */
export function saveSnapshot(store: Store, session: number, tree: string, last: Snapshot, next: Snapshot): void {
  for (const name of last.keys()) {
    if (next.has(name)) continue;
    store.run("DELETE FROM snapshots WHERE session = ? AND tree = ? AND name = ?", session, tree, name);
  }
  next.forEach((state: FileState, name) => {
    if (last.get(name) === state) return;
    store.run("INSERT OR REPLACE INTO snapshots VALUES (?, ?, ?, ?)", session, tree, name, JSON.stringify(state));
  });
}

/** The files and folders that git ignored at the last scan. A folder's name ends in `/`. */
export function loadIgnored(store: Store, session: number, tree: string): string[] {
  const sql = "SELECT names FROM ignored WHERE session = ? AND tree = ?";
  return JSON.parse(store.get<{ names: string }>(sql, session, tree)?.names ?? "[]");
}

export function saveIgnored(store: Store, session: number, tree: string, names: readonly string[]): void {
  const sql = "INSERT INTO ignored VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET names = excluded.names " +
    "WHERE names != excluded.names";
  store.run(sql, session, tree, JSON.stringify(names));
}

export function dropSnapshot(store: Store, session: number, tree: string): void {
  store.run("DELETE FROM ignored WHERE session = ? AND tree = ?", session, tree);
  store.run("DELETE FROM snapshots WHERE session = ? AND tree = ?", session, tree);
}

/** By absolute path. */
export function loadOwnFiles(store: Store, session: number): Map<string, OwnFile> {
  const sql = "SELECT path, state FROM own_files WHERE session = ? ORDER BY path";
  return new Map(
    store.all<{ path: string; state: string }>(sql, session).map(({ path, state }) => [path, JSON.parse(state)]),
  );
}

export function saveOwnFile(store: Store, session: number, path: string, file: OwnFile): void {
  store.run("INSERT OR REPLACE INTO own_files VALUES (?, ?, ?)", session, path, JSON.stringify(file));
}

export function addChange(store: Store, session: number, { turn, scan, ...change }: Change): void {
  store.run("INSERT INTO changes VALUES (NULL, ?, ?, ?, ?)", session, turn, scan, JSON.stringify(change));
}

/** Oldest first. */
export function changesAfterScan(store: Store, session: number, scan: number): Change[] {
  return readChanges(store, "session = ? AND scan > ? ORDER BY scan, key", session, scan);
}

export function changesOfTurn(store: Store, session: number, turn: number): Change[] {
  return readChanges(store, "session = ? AND turn = ? ORDER BY key", session, turn);
}

export function changesFromTurn(store: Store, session: number, turn: number): Change[] {
  return readChanges(store, "session = ? AND turn >= ? ORDER BY turn, key", session, turn);
}

/** The latest turn before that one in which the session changed a file, or may have. */
export function lastChangingTurn(store: Store, session: number, before: number): number | undefined {
  const sql = "SELECT turn FROM changes WHERE session = ? AND turn < ? " +
    "AND (document ->> '$.owner' = 'own' OR document ->> '$.call' IS NOT NULL) ORDER BY turn DESC LIMIT 1";
  return store.get<{ turn: number }>(sql, session, before)?.turn;
}

export function lastChangeOf(store: Store, session: number, path: string): Change | undefined {
  const where = "session = ? AND document ->> '$.path' = ? ORDER BY scan DESC, key DESC LIMIT 1";
  return readChanges(store, where, session, path)[0];
}

export function lastChangeKey(store: Store): number {
  return store.get<{ key: number | null }>("SELECT max(key) AS key FROM changes")!.key ?? 0;
}

/** What the other sessions have stored since the change with that key. */
export function othersChangesAfter(store: Store, session: number, key: number): Change[] {
  return readChanges(store, "key > ? AND +session != ? ORDER BY key", key, session);
}

function readChanges(store: Store, where: string, ...values: (number | string)[]): Change[] {
  const sql = `SELECT turn, scan, document FROM changes WHERE ${where}`;
  return store.all<{ turn: number; scan: number; document: string }>(sql, ...values)
    .map(({ turn, scan, document }) => Object.assign(JSON.parse(document), { turn, scan }));
}
