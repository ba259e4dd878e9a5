import { loadConfig } from "../config/load.ts";
import { newSession } from "../session/session.ts";
import { saveAnswer } from "../store/answers.ts";
import { recordFault } from "../store/faults.ts";
import { addSession, findSession, saveSession, type StoredSession } from "../store/sessions.ts";
import { isCorruption, memoryStore, openStore, setAside, type Store } from "../store/store.ts";
import { messageOf } from "../system/errors.ts";
import { type Env, stateDir } from "../system/paths.ts";
import { projectRoot } from "../system/project_root.ts";
import type { Adapter } from "./adapter.ts";
import type { Event } from "./event.ts";
import { gatherFacts } from "./facts.ts";
import { judge, loadParts } from "./judge.ts";
import type { Verdict } from "./verdict.ts";

export interface Delivery {
  host: string;
  adapter: Adapter;
  event: Event;
  env: Env;
  now: number;
}

/** Load the session, judge the event, save. With no usable store the gates still run, but no stop is blocked. */
export async function handleEvent(delivery: Delivery): Promise<Verdict> {
  const dir = stateDir(delivery.env);
  const troubles: string[] = [];
  const attempt = async (store: Store): Promise<Verdict> => {
    try {
      return await handleWith(store, delivery, troubles);
    } finally {
      store.close();
    }
  };
  try {
    try {
      return await attempt(openStore(dir));
    } catch (error) {
      if (!isCorruption(error)) throw error;
      troubles.push(`The store was corrupt, so a new one was started. The old one is ${setAside(dir, delivery.now)}.`);
      return await attempt(openStore(dir));
    }
  } catch (error) {
    troubles.push(`Nothing is being recorded, because the store in ${dir} failed: ${messageOf(error)}.`);
    return await attempt(memoryStore());
  } finally {
    for (const message of troubles) recordFault(dir, { at: delivery.now, host: delivery.host, message });
  }
}

async function handleWith(store: Store, delivery: Delivery, troubles: string[]): Promise<Verdict> {
  const { host, adapter, event, env, now } = delivery;
  const stored = findSession(store, host, event.sessionId) ??
    addSession(store, newSession(host, event.sessionId, projectRoot(adapter.startDir?.(env) ?? event.cwd), now));
  const facts = await gatherFacts(adapter, event, stored.session, env);

  // The answer is saved before anything that could be slow or fail.
  if (event.kind === "stop" && !event.agentId) {
    for (const text of [facts.textAboveCard(), event.answer]) {
      if (text) saveAnswer(store, stored.key, stored.session.turn.number, now, text);
    }
  }

  const { config, warnings } = await loadConfig(stored.session.root, env);
  const parts = await loadParts(event);
  const decide = ({ session }: StoredSession): Verdict =>
    judge({ event, session, facts, config, now }, { parts, canBlock: store.durable, warnings, troubles });

  // Judging can be slow, so it happens outside the lock. Only when another hook of this session saved meanwhile is
  // it done again inside, with the facts already in hand.
  const verdict = decide(stored);
  return store.transaction(() => {
    if (saveSession(store, stored)) return verdict;
    const fresh = findSession(store, host, event.sessionId)!;
    const again = decide(fresh);
    saveSession(store, fresh);
    return again;
  });
}
