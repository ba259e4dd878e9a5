// Answers a dialog through the host's own channel, or through the hook that waits beside it.
import { poll } from "../../base/poll.ts";
import { updateSession } from "../../store/sessions.ts";
import type { Wait } from "../../model/turn.ts";
import { type Delivery, NO_LONGER_OPEN, type UserAnswer } from "../../model/user_answer.ts";
import { mailboxOf } from "../../store/mailbox.ts";
import { withoutWait } from "../../turn/waits.ts";
import type { Recipient } from "./recipient.ts";

const STARTING_MS = 2000;
const CONFIRMING_MS = 6000;

export async function answerWait(to: Recipient, wait: Wait, answer: UserAnswer): Promise<Delivery> {
  const { adapter, store, row: { session } } = to;
  if (wait.cut && answer.kind === "approve") {
    return { delivered: false, why: "The request is too long to show here, so only its own dialog can approve it." };
  }
  const delivery = !wait.request || !(adapter?.channel ?? adapter?.renderAnswer)
    ? { delivered: false, why: "The host has no way to answer this dialog from outside." }
    : adapter?.channel
    ? await (await adapter.channel()).answer(session, wait, answer)
    : await throughWaitingHook(to, wait, answer);
  if (delivery.delivered) {
    updateSession(store, session.key, (latest) => ({ ...latest, ...withoutWait(latest, wait.id, to.clock()) }));
  }
  return delivery;
}

async function throughWaitingHook(to: Recipient, wait: Wait, answer: UserAnswer): Promise<Delivery> {
  const { adapter, store, row: { session } } = to;
  const mailbox = mailboxOf(store.dir, session.key, wait.id);
  const isOver = (): boolean => !to.latest().inbox.some(({ id }) => id === wait.id);
  // A second look could find the hook just gone with another answer, and take that for no hook at all.
  const found = await poll(() => mailbox.isOpen() ? "open" : isOver(), STARTING_MS);
  if (found !== "open") {
    const why = wait.agentId
      ? "The host asks for a background subagent only once its hooks have ended, so only its dialog can answer."
      : "No hook is waiting for this request. If that lasts, run `handback install` and start the agent again.";
    return found ? NO_LONGER_OPEN : { delivered: false, why };
  }
  const sent = mailbox.put(answer);
  await poll(() => !sent.isThere() || !mailbox.isOpen(), STARTING_MS);
  if (sent.withdraw()) {
    return mailbox.isOpen() ? { delivered: false, why: "Its hook did not take the answer in time." } : NO_LONGER_OPEN;
  }
  // Behind another request, the host goes on waiting, and only that one's dialog shows that this one has closed.
  const hasNext = (): boolean => to.latest().session.waits.some(({ id }) => id !== wait.id);
  const hasGoneOn = (): boolean => adapter!.activity ? adapter!.activity(session, to.env) !== "waiting" : false;
  const isConfirmed = (): boolean => !mailbox.isOpen() && (hasGoneOn() || isOver() || hasNext());
  return await poll(isConfirmed, CONFIRMING_MS)
    ? { delivered: true, why: "The host has taken the answer." }
    : { delivered: false, why: "The answer was handed over, but the host still shows its dialog." };
}
