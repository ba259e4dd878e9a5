// The store for a command: with all that hooks have left in the journal folded in.
import { existsSync } from "node:fs";
import { messageOf } from "../base/errors.ts";
import { spoolDir, stateDir } from "../base/paths.ts";
import { openLiveStore } from "../engine/open_store.ts";
import { foldJournal, isFolded } from "../engine/record.ts";
import { recordInternalError } from "../store/internal_errors.ts";
import { isCorruption, memoryStore, openStore, type Store, StoreError, storeFile } from "../store/store.ts";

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
  const store = currentStore(dir);
  try {
    return await use(store);
  } finally {
    store.close();
  }
}

function currentStore(dir: string): Store {
  if (!existsSync(storeFile(dir))) return memoryStore(dir);
  const store = open(dir);
  try {
    whileUsable(dir, (internalErrors) => {
      if (!isFolded({ internalErrors }, store)) store.transaction(() => foldJournal({ internalErrors }, store));
    });
    return store;
  } catch (error) {
    store.close();
    throw error;
  }
}

/** Migrates a store that has a spool, which `withStore` cannot wait for. */
export async function upgradeStore(dir: string = stateDir()): Promise<void> {
  if (!existsSync(spoolDir(dir))) return;
  const internalErrors = new Set<string>();
  try {
    (await openLiveStore(dir, process.env, internalErrors)).close();
  } catch (error) {
    if (!(error instanceof StoreError)) throw error;
  }
  report(dir, internalErrors);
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
