import { existsSync } from "node:fs";
import { recordFault } from "../store/faults.ts";
import { isCorruption, memoryStore, openStore, setAside, type Store } from "../store/store.ts";
import { messageOf } from "../base/errors.ts";
import { spoolDir, stateDir } from "../base/paths.ts";
import { applyEvent } from "./apply_event.ts";
import type { Delivery } from "./part.ts";
import type { Verdict } from "../model/verdict.ts";

/** Gets an event judged, whatever state the store is in. With none that works the gates still run, but no stop is blocked. */
export async function handleEvent(delivery: Delivery): Promise<Verdict> {
  const { host, event, env, now } = delivery;
  const dir = stateDir(env);
  const troubles = new Set<string>();
  const attempt = async (store: Store): Promise<Verdict> => {
    try {
      if (store.durable && existsSync(spoolDir(dir))) await (await import("./catch_up.ts")).catchUp(store, env);
      return await applyEvent(store, delivery, troubles);
    } finally {
      store.close();
    }
  };
  try {
    try {
      return await attempt(openStore(dir));
    } catch (error) {
      if (!isCorruption(error)) throw error;
      troubles.add(`The store was corrupt, so a new one was started. The old one is ${setAside(dir, now)}.`);
      return await attempt(openStore(dir));
    }
  } catch (error) {
    const kept = (await import("../store/spool.ts")).spool(dir, { host, event, now });
    const outcome = kept ? "Events are kept until it works again" : "Nothing is being recorded";
    troubles.add(`The store in ${dir} failed: ${messageOf(error)}. ${outcome}. Run \`handback doctor\`.`);
    return await attempt(memoryStore());
  } finally {
    for (const message of troubles) recordFault(dir, { at: now, host, message });
  }
}
