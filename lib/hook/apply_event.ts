import { loadConfig } from "../config/load.ts";
import type { LogRecord } from "../store/log/record.ts";
import { newSession } from "../session/session.ts";
import { answersOf, saveAnswer } from "../store/answers.ts";
import { choreDoneAt, noteChore } from "../store/chores.ts";
import { loadEvidence } from "../store/evidence.ts";
import { addSession, findSession, saveSession, type StoredSession } from "../store/sessions.ts";
import type { Store } from "../store/store.ts";
import { once } from "../base/memo.ts";
import { stateDir } from "../base/paths.ts";
import { projectRoot } from "../base/project_root.ts";
import { type Facts, gatherFacts } from "./facts.ts";
import { judge } from "./judge.ts";
import type { Delivery, Draft } from "./part.ts";
import { loadParts } from "./parts.ts";
import { withAnswer } from "./resolve_answer.ts";
import type { Verdict } from "../model/verdict.ts";

/** Each lost race means that another hook of the session got through, so this is never reached in practice. */
const MAX_ATTEMPTS = 100;

/** Load the session, judge the event, save. What goes wrong in a part is added to `troubles`. */
export async function applyEvent(store: Store, arrived: Delivery, troubles: Set<string>): Promise<Verdict> {
  const { host, adapter, event: { sessionId, cwd }, env, now, spooledAs } = arrived;
  let stored = findSession(store, host, sessionId) ??
    addSession(store, newSession(host, sessionId, projectRoot(adapter.startDir?.(env) ?? cwd), now));
  const event = withAnswer(arrived, stored.session.turn);
  const delivery: Delivery = { ...arrived, event };
  const { key, session: { id, root } } = stored;
  const { config, warnings } = await loadConfig(root, env);
  const facts = await gatherFacts(delivery, stored.session, config);
  keepAnswers(store, stored, delivery, facts);
  const parts = await loadParts({ ...delivery, store, key }, stored.session, facts, config);

  // Judging can be slow, so it holds no lock. If another hook of this session saves first, it is done again on the
  // newer session, with the facts already in hand.
  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    const records: LogRecord[] = [];
    const writes: ((store: Store) => void)[] = [];
    const draft: Draft = {
      event,
      key,
      session: stored.session,
      evidence: once(() => loadEvidence(store, key)),
      facts,
      config,
      now,
      log: (entry) => void records.push({ at: now, host, session: id, cwd: root, ...entry }),
      onSave: (write) => void writes.push(write),
    };
    const verdict = judge(draft, { parts, canBlock: store.durable && !spooledAs, warnings, troubles });
    if (records.length > 0 && store.durable) {
      const { appendLog } = await import("../store/log/append.ts");
      writes.push(() => appendLog(store, stateDir(env), records));
    }
    const saved = store.transaction(() => {
      // Two hooks may catch up at once, and one may be killed before it removes the file.
      if (spooledAs && choreDoneAt(store, spooledAs) !== undefined) return true;
      if (!saveSession(store, stored)) return false;
      if (spooledAs) noteChore(store, spooledAs, now);
      for (const write of writes) write(store);
      return true;
    });
    if (saved && (!verdict.alert || spooledAs)) return verdict;
    if (saved) {
      return (await import("../features/attention/announce.ts")).announce(
        verdict,
        delivery,
        facts.capabilities(),
        config,
      );
    }
    stored = findSession(store, host, id) ?? addSession(store, stored.session);
  }
  throw new Error("other hooks of this session kept saving first");
}

/** The answer is saved before anything that could be slow or fail. */
function keepAnswers(
  store: Store,
  { key, session: { turn } }: StoredSession,
  { event, now }: Delivery,
  facts: Facts,
): void {
  if (event.kind !== "stop" || event.agentId) return;
  const above = facts.textAboveCard();
  if (above && !answersOf(store, key, turn.number).includes(above)) saveAnswer(store, key, turn.number, now, above);
  if (event.answer) saveAnswer(store, key, turn.number, now, event.answer);
}
