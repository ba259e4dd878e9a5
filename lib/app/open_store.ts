// The store for an operation: with all that hooks have left in the journal folded in.
import { existsSync } from "node:fs";
import { journalFile } from "../base/paths.ts";
import { statOf } from "../base/disk.ts";
import { messageOf } from "../base/errors.ts";
import { spoolDir } from "../base/paths.ts";
import { openLiveStore } from "../engine/open_store.ts";
import { foldJournal, isFolded } from "../engine/record.ts";
import { recordInternalError } from "../store/internal_errors.ts";
import { isCorruption, memoryStore, type Store, StoreError, storeFile } from "../store/store.ts";
import type { App } from "./app.ts";

/** Runs `use` on the user's store. Where there is none yet it gets an empty one, and none is created. */
export async function withStore<T>(app: App, use: (store: Store) => T | Promise<T>): Promise<T> {
  const exists = existsSync(storeFile(app.dir)) || existsSync(spoolDir(app.dir));
  const store = exists ? await open(app) : memoryStore(app.dir);
  try {
    if (exists) catchUp(app, store);
    return await use(store);
  } finally {
    store.close();
  }
}

/** Folds in the journal. A store that is locked or read-only can still be read, and the lines go on waiting. */
export function catchUp(app: App, store: Store): void {
  const internalErrors = new Set<string>();
  try {
    if (!isFolded({ internalErrors }, store)) store.transaction(() => foldJournal({ internalErrors }, store));
    report(app, internalErrors);
  } catch (error) {
    if (!(error instanceof StoreError)) throw error;
  }
}

export interface Revision {
  /** It differs once the store has been replaced. Undefined while there is none. */
  inode?: number;
  /** It differs once anything has been recorded. */
  stamp: string;
}

/** For a live view, which asks often: it opens nothing. */
export function revisionOf({ dir }: App): Revision {
  const files = [storeFile(dir), `${storeFile(dir)}-wal`, journalFile(dir)].map((file) => statOf(file));
  return { inode: files[0]?.ino, stamp: files.map((file) => `${file?.ino} ${file?.size} ${file?.mtimeMs}`).join() };
}

async function open(app: App): Promise<Store> {
  const internalErrors = new Set<string>();
  try {
    return await openLiveStore(app.dir, app.env, internalErrors);
  } catch (error) {
    const fix = isCorruption(error)
      ? "The next hook event sets it aside and starts a new one."
      : "`handback doctor` has the fix.";
    throw new Error(`Cannot open ${storeFile(app.dir)}: ${messageOf(error)}. ${fix}`);
  } finally {
    report(app, internalErrors);
  }
}

function report({ dir, clock }: App, messages: Set<string>): void {
  for (const message of messages) recordInternalError(dir, { at: clock(), host: "", message });
}
