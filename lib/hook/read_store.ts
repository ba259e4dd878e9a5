// The store for a command: with all that hooks have left in the journal folded in.
import { existsSync } from "node:fs";
import { messageOf } from "../base/errors.ts";
import { spoolDir, stateDir } from "../base/paths.ts";
import type { Session } from "../model/session.ts";
import { recordInternalError } from "../store/internal_errors.ts";
import { mayHaveUnread } from "../store/journal_reader.ts";
import { saveSession, sessionWithKey } from "../store/sessions.ts";
import { isCorruption, memoryStore, openStore, type Store, StoreError, storeFile } from "../store/store.ts";
import { foldJournal } from "./record.ts";

/** Runs `use` on the user's store. Where there is none yet it gets an empty one, and none is created. */
export function withStore<T>(use: (store: Store) => T, dir: string = stateDir()): T {
  const store = currentStore(dir);
  try {
    return use(store);
  } finally {
    store.close();
  }
}

/** As `withStore`, for work that waits. */
export async function withStoreAsync<T>(use: (store: Store) => Promise<T>, dir: string = stateDir()): Promise<T> {
  await foldOldSpool(dir);
  const store = currentStore(dir);
  try {
    return await use(store);
  } finally {
    store.close();
  }
}

function currentStore(dir: string): Store {
  const store = existsSync(storeFile(dir)) ? open(dir) : memoryStore(dir);
  try {
    if (store.durable && mayHaveUnread(store)) {
      whileUsable(dir, (internalErrors) => store.transaction(() => foldJournal({ internalErrors }, store)));
    }
    return store;
  } catch (error) {
    store.close();
    throw error;
  }
}

/** Changes the latest state of a session, under the write lock. */
export function updateSession(store: Store, key: number, change: (session: Session) => Session): Session {
  return store.transaction(() => {
    const session = change(sessionWithKey(store, key)!);
    saveSession(store, session);
    return session;
  });
}

/** Enters what hooks of version 0.1 could not store, so that a command shows it even if no event has come since. */
export async function foldOldSpool(dir: string = stateDir()): Promise<void> {
  if (!existsSync(spoolDir(dir))) return;
  const { foldSpool } = await import("./fold_spool.ts");
  const internalErrors = new Set<string>();
  let store: Store | undefined;
  try {
    await foldSpool({ env: process.env, internalErrors }, store = openStore(dir));
  } catch (error) {
    if (!(error instanceof StoreError)) throw error;
  } finally {
    store?.close();
    report(dir, internalErrors);
  }
}

/** A store that is locked or read-only can still be read, and the lines go on waiting. */
function whileUsable(dir: string, work: (internalErrors: Set<string>) => void): void {
  const internalErrors = new Set<string>();
  try {
    work(internalErrors);
    report(dir, internalErrors);
  } catch (error) {
    if (!(error instanceof StoreError)) throw error;
  }
}

function report(dir: string, messages: Set<string>): void {
  for (const message of messages) recordInternalError(dir, { at: Date.now(), host: "", message });
}

function open(dir: string): Store {
  try {
    return openStore(dir);
  } catch (error) {
    const fix = isCorruption(error)
      ? "The next hook event sets it aside and starts a new one."
      : "`handback doctor` has the fix.";
    throw new Error(`Cannot open ${storeFile(dir)}: ${messageOf(error)}. ${fix}`);
  }
}
