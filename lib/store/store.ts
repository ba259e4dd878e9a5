import { closeSync, existsSync, mkdirSync, openSync, renameSync, statSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync, type SQLInputValue } from "node:sqlite";
import { messageOf } from "../base/errors.ts";
import { pause } from "../base/stdio.ts";
import { migrations } from "./migrations.ts";

/** The longest that one statement waits for another process's lock. */
const LOCK_WAIT_MS = 2000;
/** Whoever opens the store first reads the whole write-ahead log, so it is kept short. */
const MAX_WAL_BYTES = 256 * 1024;

const SQLITE_BUSY = 5;
const SQLITE_CORRUPT = 11;
const SQLITE_NOTADB = 26;
/** Some of Deno's errors carry only SQLite's message. */
const CODES_BY_MESSAGE: readonly [start: string, code: number][] = [
  ["database is locked", SQLITE_BUSY],
  ["database disk image is malformed", SQLITE_CORRUPT],
  ["malformed database schema", SQLITE_CORRUPT],
  ["file is not a database", SQLITE_NOTADB],
];

export interface Store {
  /** False for the stand-in that lives in memory. */
  durable: boolean;
  get<Row>(sql: string, ...values: SQLInputValue[]): Row | undefined;
  all<Row>(sql: string, ...values: SQLInputValue[]): Row[];
  /** Returns the number of rows that changed. */
  run(sql: string, ...values: SQLInputValue[]): number;
  /** Runs `work` under the write lock: all of it is kept, or none. */
  transaction<T>(work: () => T): T;
  close(): void;
}

export function storeFile(dir: string): string {
  return join(dir, "handback.db");
}

/** Opens the store in `dir`, creating or migrating it as needed. */
export function openStore(dir: string, steps: readonly string[] = migrations): Store {
  const file = storeFile(dir);
  if (!existsSync(file)) {
    mkdirSync(dir, { recursive: true, mode: 0o700 });
    closeSync(openSync(file, "a", 0o600));
  }
  const db = new DatabaseSync(file);
  try {
    db.exec(`PRAGMA busy_timeout = ${LOCK_WAIT_MS}; PRAGMA synchronous = NORMAL`);
    const store = wrap(db, true, () => closeWithoutSyncing(db, file));
    migrate(db, store, steps);
    return store;
  } catch (error) {
    db.close();
    throw error;
  }
}

/** An empty store that keeps nothing, so that the gates can run when the real one is unusable. */
export function memoryStore(): Store {
  const db = new DatabaseSync(":memory:");
  db.exec(migrations.join(";"));
  return wrap(db, false, () => db.close());
}

export function isCorruption(error: unknown): boolean {
  return [SQLITE_CORRUPT, SQLITE_NOTADB].includes(sqliteCode(error));
}

/** Moves a corrupt store out of the way and returns its new path. Nothing is deleted. */
export function setAside(dir: string, now: number): string {
  const file = storeFile(dir);
  const aside = `${file}.corrupt-${now}-${process.pid}`;
  for (const suffix of ["-wal", "-shm", ""]) {
    if (existsSync(file + suffix)) renameSync(file + suffix, aside + suffix);
  }
  return aside;
}

function wrap(db: DatabaseSync, durable: boolean, close: () => void): Store {
  return {
    durable,
    close,
    get: <Row>(sql: string, ...values: SQLInputValue[]) => db.prepare(sql).get(...values) as Row | undefined,
    all: <Row>(sql: string, ...values: SQLInputValue[]) => db.prepare(sql).all(...values) as Row[],
    run: (sql, ...values) => Number(db.prepare(sql).run(...values).changes),
    transaction(work) {
      db.exec("BEGIN IMMEDIATE");
      try {
        const result = work();
        db.exec("COMMIT");
        return result;
      } catch (error) {
        if (db.isTransaction) db.exec("ROLLBACK");
        throw error;
      }
    },
  };
}

function migrate(db: DatabaseSync, store: Store, steps: readonly string[]): void {
  const version = (): number => store.get<{ user_version: number }>("PRAGMA user_version")!.user_version;
  const found = version();
  if (found === steps.length) return;
  if (found > steps.length) {
    throw new Error(`the store has format ${found} and this handback reads up to ${steps.length}; upgrade handback`);
  }
  switchToWal(db);
  store.transaction(() => {
    // Another hook may have migrated while we waited for the lock.
    for (let step = version(); step < steps.length; step++) {
      db.exec(`${steps[step]}; PRAGMA user_version = ${step + 1}`);
    }
  });
}

// This pragma ignores the busy timeout, and a new store is often opened by several hooks at once.
function switchToWal(db: DatabaseSync): void {
  const deadline = performance.now() + LOCK_WAIT_MS;
  for (;;) {
    try {
      return db.exec("PRAGMA journal_mode = WAL");
    } catch (error) {
      if (sqliteCode(error) !== SQLITE_BUSY || performance.now() > deadline) throw error;
      pause(5);
    }
  }
}

/**
 * The last connection to close checkpoints and syncs, which costs more than all else that a hook does. A read-only
 * connection cannot, so one is left to close last. Commits stay in the log, safe from any crash of a process.
 */
function closeWithoutSyncing(db: DatabaseSync, file: string): void {
  let reader: DatabaseSync | undefined;
  try {
    if (statSync(`${file}-wal`).size < MAX_WAL_BYTES) {
      reader = new DatabaseSync(file, { readOnly: true });
      reader.exec("PRAGMA user_version");
    }
  } catch {
    // Closing the slow way is just as correct.
  }
  db.close();
  reader?.close();
}

function sqliteCode(error: unknown): number {
  const errcode = (error as { errcode?: number } | undefined)?.errcode;
  if (errcode !== undefined) return errcode & 0xff;
  return CODES_BY_MESSAGE.find(([start]) => messageOf(error).startsWith(start))?.[1] ?? 0;
}
