// Answers the guard's question, and tells the agent.
import { interceptionWithCode, refuse } from "../../features/guard/grants.ts";
import { type Delivery, NO_LONGER_OPEN, type UserAnswer } from "../../model/user_answer.ts";
import { saveSession, sessionWithKey, updateSession } from "../../store/sessions.ts";
import { withMessages } from "../../turn/queue.ts";
import { saveGrant } from "../allow.ts";
import { sendPrompt } from "./prompt.ts";
import type { Recipient } from "./recipient.ts";

export async function answerCode(to: Recipient, code: string, answer: UserAnswer): Promise<Delivery> {
  const { store, row: { session: { key } } } = to;
  const text = store.transaction(() => {
    const session = sessionWithKey(store, key)!;
    const stopped = interceptionWithCode(session.guard, code, to.clock());
    if (!stopped) return undefined;
    if (answer.kind === "deny") {
      saveSession(store, { ...session, guard: refuse(session.guard, code) });
      return `Do not run \`${stopped.part}\`.${answer.reason ? ` ${answer.reason}` : ""}`;
    }
    saveGrant(to, session, stopped);
    // These words keep the turn going, with all that it owes.
    return `allow ${code}. Go on.`;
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
