// Sends the next prompt, through the host's own channel or by typing it.
import { poll } from "../../base/poll.ts";
import { typeIntoPane } from "../../features/attention/pane.ts";
import type { Row } from "../../features/attention/rows.ts";
import type { Delivery } from "../../model/user_answer.ts";
import { takeKeyboard } from "../../store/mailbox.ts";
import type { Recipient } from "./recipient.ts";

const CONFIRMING_MS = 10_000;

export async function sendPrompt({ adapter, dir, env, row, latest }: Recipient, text: string): Promise<Delivery> {
  const { session, state } = row;
  let untouched = true;
  const refused = (why: string): Delivery => ({ delivered: false, why, untouched });
  if (state === "ended") return refused("It has ended.");
  if (state === "needs-input") return refused("A dialog is open there, and must be answered first.");
  const sent = await (await adapter?.channel?.())?.prompt(session, text);
  if (sent) return sent;

  if (!adapter?.emptyInput) return refused("The host has no way to take a prompt from outside.");
  if (!isIdle(row)) return refused("It is still working. Nothing is typed until it stops, but a note can be queued.");
  // Two texts that are pasted at once would be sent as one prompt.
  const release = await takeKeyboard(dir, session.key);
  if (!release) return refused("Another reply is being typed there, so this one was not.");
  try {
    const hasPrompt = (): boolean => latest().session.turn.promptedAt !== session.turn.promptedAt;
    if (hasPrompt()) return refused("It has just been given another prompt, so this one was not typed.");
    const { emptyInput } = adapter;
    const typing = {
      place: session.attention,
      emptyInput,
      isIdle: () => isIdle(latest()),
      onPaste: () => untouched = false,
      dir,
      env,
    };
    const obstacle = await typeIntoPane(text, typing);
    if (obstacle) return refused(obstacle);
    return await poll(hasPrompt, CONFIRMING_MS, 100)
      ? { delivered: true, why: "The host has taken the prompt." }
      : refused("The text was typed into its pane, but the host has told of no prompt.");
  } finally {
    release();
  }
}

/** An agent that is only silent may still be working. */
function isIdle({ state, session: { attention, turn } }: Row): boolean {
  return state === "done" || (state === "stale" && attention.process !== undefined) ||
    turn.outcome === "waiting" && state === "working";
}
