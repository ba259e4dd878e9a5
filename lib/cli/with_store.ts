import { existsSync } from "node:fs";
import { isCorruption, memoryStore, openStore, type Store, storeFile } from "../store/store.ts";
import { messageOf } from "../base/errors.ts";
import { spoolDir, stateDir } from "../base/paths.ts";

/** Runs `use` on the user's store. Where there is none yet it gets an empty one, and none is created. */
export function withStore<T>(use: (store: Store) => T, dir: string = stateDir()): T {
  const store = existsSync(storeFile(dir)) ? open(dir) : memoryStore();
  try {
    return use(store);
  } finally {
    store.close();
  }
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

/** Enters what hooks could not store, so that a command shows it even if no event has come since. */
export async function enterSpooledEvents(): Promise<void> {
  if (!existsSync(spoolDir(stateDir()))) return;
  const { catchUp } = await import("../hook/catch_up.ts");
  let store: Store | undefined;
  try {
    await catchUp(store = openStore(stateDir()), process.env);
  } catch {
    // The store is still unusable, and the events go on waiting.
  } finally {
    store?.close();
  }
}
