// Answers the guard's question, and tells the agent.
import { grant, interceptionWithCode, refuse } from "../../features/guard/grants.ts";
import { updateSession } from "../../store/sessions.ts";
import { type Delivery, NO_LONGER_OPEN, type UserAnswer } from "../../model/user_answer.ts";
import { appendLog } from "../../store/log/append.ts";
import { withMessages } from "../../turn/queue.ts";
import { sendPrompt } from "./prompt.ts";
import type { Recipient } from "./recipient.ts";

export async function answerCode(to: Recipient, code: string, answer: UserAnswer): Promise<Delivery> {
  const { store, row: { session: { key, host, id, root } } } = to;
  const now = Date.now();
  let text: string | undefined;
  updateSession(store, key, (session) => {
    const stopped = interceptionWithCode(session.guard, code, now);
    if (!stopped) return session;
    if (answer.kind === "deny") {
      text = `Do not run \`${stopped.part}\`.${answer.reason ? ` ${answer.reason}` : ""}`;
      return { ...session, guard: refuse(session.guard, code) };
    }
    const { guard, note } = grant(session.guard, stopped, false, now);
    appendLog(store, store.dir, [{ at: now, host, session: id, cwd: root, ...note }]);
    // These words keep the turn going, with all that it owes.
    text = `allow ${code}. Go on.`;
    return { ...session, guard };
  });
  if (text === undefined) return NO_LONGER_OPEN;

  const done = answer.kind === "deny" ? "The code is void" : "It is allowed once";
  const { delivered, why } = await sendPrompt(to, text);
  if (delivered) return { delivered, why: `${done}, and the agent has been told.` };
  const news = answer.kind === "deny"
    ? `The user says: ${text}`
    : `The user allowed ${code}. Repeat that action exactly.`;
  updateSession(store, key, (session) => ({ ...session, queue: withMessages(session.queue, "news", [news]) }));
  return { delivered, why: `${done}, but the agent will learn it only at its next prompt. ${why}` };
}
