import { closeSync, existsSync, mkdirSync, openSync, renameSync, statSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync, type SQLInputValue, type StatementSync } from "node:sqlite";
import { messageOf } from "../base/errors.ts";
import { memo } from "../base/memo.ts";
import { pause } from "../base/stdio.ts";
import { type Migration, migrations } from "./migrations.ts";
import type { Queries } from "./queries.ts";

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

/** A failure of SQLite or of its file, as opposed to one of the code that uses it. */
export class StoreError extends Error {
  override name = "StoreError";

  constructor(cause: unknown) {
    super(messageOf(cause), { cause });
  }
}

export interface Store extends Queries {
  /** The state folder. */
  dir: string;
  /** Runs `work` under the write lock: all of it is kept, or none. One transaction may lie within another. */
  transaction<T>(work: () => T): T;
  close(): void;
}

export function storeFile(dir: string): string {
  return join(dir, "handback.db");
}

export interface OpenOptions {
  steps?: readonly Migration[];
  /** Runs in the same transaction as the steps, if any was due. */
  afterMigration?(store: Store): void;
}

/** Opens the store in `dir`, creating or migrating it as needed. */
export function openStore(dir: string, options: OpenOptions = {}): Store {
  const file = storeFile(dir);
  let db: DatabaseSync | undefined;
  try {
    if (!existsSync(file)) {
      mkdirSync(dir, { recursive: true, mode: 0o700 });
      closeSync(openSync(file, "a", 0o600));
    }
    const opened = db = new DatabaseSync(file);
    db.exec(`PRAGMA busy_timeout = ${LOCK_WAIT_MS}; PRAGMA synchronous = NORMAL`);
    const store = wrap(db, dir, () => closeWithoutSyncing(opened, file));
    migrate(db, store, options);
    return store;
  } catch (error) {
    db?.close();
    throw error instanceof StoreError ? error : new StoreError(error);
  }
}

/** An empty store that keeps nothing, so that the gates can run when the real one is unusable. */
export function memoryStore(dir: string): Store {
  const db = new DatabaseSync(":memory:");
  const store = wrap(db, dir, () => db.close());
  for (const step of migrations) apply(db, store, step);
  return store;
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

function wrap(db: DatabaseSync, dir: string, close: () => void): Store {
  const prepared = memo((sql: string): StatementSync => db.prepare(sql));
  const exec = (sql: string): void => asStoreWork(() => db.exec(sql));
  return {
    dir,
    close: () => asStoreWork(close),
    get: <Row>(sql: string, ...values: SQLInputValue[]) => asStoreWork(() => prepared(sql).get(...values) as Row),
    all: <Row>(sql: string, ...values: SQLInputValue[]) => asStoreWork(() => prepared(sql).all(...values) as Row[]),
    run: (sql, ...values) => asStoreWork(() => Number(prepared(sql).run(...values).changes)),
    transaction(work) {
      const [begin, commit, rollBack] = db.isTransaction
        ? ["SAVEPOINT nested", "RELEASE nested", "ROLLBACK TO nested; RELEASE nested"]
        : ["BEGIN IMMEDIATE", "COMMIT", "ROLLBACK"];
      exec(begin);
      try {
        const result = work();
        exec(commit);
        return result;
      } catch (error) {
        if (db.isTransaction) exec(rollBack);
        throw error;
      }
    },
  };
}

function asStoreWork<T>(work: () => T): T {
  try {
    return work();
  } catch (error) {
    // A value that cannot be bound, or breaks a constraint, is the caller's mistake.
    throw error instanceof TypeError || /constraint failed/.test(messageOf(error)) ? error : new StoreError(error);
  }
}

function apply(db: DatabaseSync, store: Store, { schema, convert }: Migration): void {
  db.exec(schema);
  convert?.(store);
}

function migrate(db: DatabaseSync, store: Store, { steps = migrations, afterMigration }: OpenOptions): void {
  const version = (): number => store.get<{ user_version: number }>("PRAGMA user_version")!.user_version;
  const found = version();
  if (found === steps.length) return;
  if (found > steps.length) {
    throw new Error(`the store has format ${found} and this handback reads up to ${steps.length}; upgrade handback`);
  }
  switchToWal(db);
  store.transaction(() => {
    // Another hook may have migrated while we waited for the lock.
    if (version() === steps.length) return;
    for (let step = version(); step < steps.length; step++) {
      apply(db, store, steps[step]!);
      db.exec(`PRAGMA user_version = ${step + 1}`);
    }
    afterMigration?.(store);
  });
}

// This pragma ignores the busy timeout, and a new store is often opened by several hooks at once.
function switchToWal(db: DatabaseSync): void {
  const deadline = performance.now() + LOCK_WAIT_MS;
  for (;;) {
    try {
      // A hook changes a few short rows, and each costs a page of the log. The size holds only for a new store.
      return db.exec("PRAGMA page_size = 1024; PRAGMA journal_mode = WAL");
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
  if (error instanceof StoreError) return sqliteCode(error.cause);
  const errcode = (error as { errcode?: number } | undefined)?.errcode;
  if (errcode !== undefined) return errcode & 0xff;
  return CODES_BY_MESSAGE.find(([start]) => messageOf(error).startsWith(start))?.[1] ?? 0;
}
