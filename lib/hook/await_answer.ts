// The second hook entry of a permission request. It waits beside the host's dialog for an answer from outside.
import { withStore } from "../app/open_store.ts";
import { poll } from "../base/poll.ts";
import { isAlive, processWithId } from "../base/processes.ts";
import type { EventContext } from "../engine/context.ts";
import type { Session } from "../model/session.ts";
import type { UserAnswer } from "../model/user_answer.ts";
import { mailboxOf } from "../store/mailbox.ts";
import { findSession } from "../store/sessions.ts";
import { requestOf } from "../turn/waits.ts";

/** The first entry, which runs beside this one, has this long to record the request. */
const RECORDING_MS = 10_000;
/** The host has this long to show its dialog. Where it waits for its hooks first, we must not hold it back. */
const DIALOG_MS = 2000;
const ANSWER_POLL_MS = 100;
const STORE_POLL_MS = 700;

/** Undefined once the request is over: the host does not end this hook when its own dialog is answered. */
export async function awaitAnswer(context: EventContext, stateDir: string): Promise<UserAnswer | undefined> {
  const { event, host, adapter, env, now, clock } = context;
  if (event.kind !== "wait" || !event.call || !context.capabilities().attended) return undefined;
  const request = requestOf(event.call, event.input);
  const parent = processWithId(process.ppid);
  const latest = (): Promise<Session | undefined> =>
    withStore({ dir: stateDir, env, clock }, (store) => findSession(store, host, event.sessionId));
  let wasShown = false;
  const isShown = (session: Session): boolean => {
    const activity = adapter.activity?.(session, env);
    wasShown ||= activity === "waiting";
    const { process: hostProcess = parent } = session.attention;
    return isAlive(parent, true) && isAlive(hostProcess, true) &&
      (activity === undefined || activity === "waiting" || (!wasShown && clock() - now < DIALOG_MS));
  };

  const found = await poll(
    async () => {
      const session = await latest();
      const wait = session?.waits.find((one) => one.request === request && one.agentId === event.agentId);
      // A later event means that the request has come and gone.
      const isOver = session && !wait && session.updatedAt > now + DIALOG_MS;
      return session && (wait ? { key: session.key, id: wait.id } : isOver || !isShown(session));
    },
    RECORDING_MS,
    ANSWER_POLL_MS,
  );
  if (typeof found !== "object") return undefined;

  const mailbox = mailboxOf(stateDir, found.key, found.id);
  const close = mailbox.open(now);
  try {
    for (;;) {
      const hasAnswer = await poll(mailbox.hasAnswer, STORE_POLL_MS, ANSWER_POLL_MS);
      const session = await latest();
      if (!session?.waits.some(({ id }) => id === found.id) || !isShown(session) || !mailbox.isOwn()) return undefined;
      const answer = hasAnswer && mailbox.take();
      if (answer) return answer;
    }
  } finally {
    close();
  }
}
