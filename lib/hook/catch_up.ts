import { hosts } from "../../adapters/hosts.ts";
import { readSpooled, removeSpooled, spooledNames } from "../store/spool.ts";
import type { Store } from "../store/store.ts";
import { type Env, stateDir } from "../base/paths.ts";
import { applyEvent } from "./apply_event.ts";

/** What is left then waits for the next hook, so that no agent pays for a long outage at once. */
const BUDGET_MS = 1000;

/** Enters the events that came while the store was unusable, in their order. */
export async function catchUp(store: Store, env: Env): Promise<void> {
  const dir = stateDir(env);
  const started = performance.now();
  for (const name of spooledNames(dir)) {
    if (performance.now() - started > BUDGET_MS) return;
    const entry = readSpooled(dir, name);
    if (entry && Object.hasOwn(hosts, entry.host)) {
      const { adapter } = await hosts[entry.host]!.adapter();
      await applyEvent(store, { ...entry, adapter, env, spooledAs: name }, new Set());
    }
    removeSpooled(dir, name);
  }
}
