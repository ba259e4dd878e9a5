import { existsSync } from "node:fs";
import { type Env, spoolDir } from "../base/paths.ts";
import { openStore, type Store } from "../store/store.ts";

/** Opens the user's store, and migrates it if an earlier release wrote it. */
export async function openLiveStore(dir: string, env: Env, internalErrors: Set<string>): Promise<Store> {
  return existsSync(spoolDir(dir))
    ? (await import("./drain_spool.ts")).migrateWithSpool(dir, env, internalErrors)
    : openStore(dir);
}
