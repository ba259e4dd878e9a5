// Leaves a note, or an order to stop, for a working agent's hooks to pass on.
import * as v from "valibot";
import { loadAdapters } from "../../../adapters/hosts.ts";
import { maskText } from "../../base/secrets.ts";
import { rowOf } from "../../features/attention/rows.ts";
import { grantInPrompt } from "../../model/guard.ts";
import type { Message, Session } from "../../model/session.ts";
import type { Delivery } from "../../model/user_answer.ts";
import { appendLog } from "../../store/log/append.ts";
import { updateSession } from "../../store/sessions.ts";
import { setSteered } from "../../store/steering.ts";
import { notesIn, stopIn } from "../../turn/queue.ts";
import { nextPromptTurn } from "../../turn/record.ts";
import type { Context } from "../app.ts";
import { AppError } from "../errors.ts";
import { sessionFor } from "../find_session.ts";
import { operation } from "../operation.ts";
import { SessionName, Text } from "../schemas.ts";
import { sendPrompt } from "./prompt.ts";
import type { Recipient } from "./recipient.ts";

/** Claude Code cuts a hook's context at 10,000 characters. */
const MAX_QUEUED_LENGTH = 8000;

export const stop = operation({
  name: "stop",
  input: v.object({ session: SessionName }),
  output: v.object({ delivered: v.boolean(), queued: v.boolean(), why: Text }),
  caller: "user",
  async run(context, input) {
    const { store, env, clock } = context;
    const adapters = await loadAdapters();
    let result = { delivered: false, queued: true, why: "Its next call will be refused. One that is running goes on." };
    updateSession(store, sessionFor(context, input.session).key, (session) => {
      const { state } = rowOf(session, adapters, env, clock());
      const known = stopIn(session.queue);
      if (state !== "working" && state !== "needs-input") {
        result = { delivered: false, queued: false, why: "It is not working, so there is nothing to stop." };
      } else if (known?.arrived) {
        result = { delivered: true, queued: false, why: "It has been told, and its calls are refused." };
      } else if (!known) {
        const { host, id, root: cwd } = session;
        const detail = { verb: "stop", ...result };
        appendLog(store, store.dir, [{
          at: clock(),
          host,
          session: id,
          cwd,
          kind: "answer",
          summary: "stop (queued)",
          detail,
        }]);
        return enqueue(context, session, { kind: "stop", text: "" });
      }
      return session;
    });
    return result;
  },
});

/** An idle agent gets the note as a prompt where that can be done, and any other from its hooks. */
export async function queueNote(to: Recipient, text: string): Promise<Delivery> {
  const { store, row: { session: { key }, state } } = to;
  if (state === "ended" || to.row.cause === "process-gone") return { delivered: false, why: "It has ended." };
  const isBusy = (state === "working" && to.row.cause !== "background") || state === "needs-input";
  if (!isBusy && !grantInPrompt(text)) {
    const sent = await sendPrompt(to, text);
    if (!sent.untouched) return sent;
  }
  if (maskText(text) !== text) {
    throw new AppError(
      "invalid",
      "The note seems to hold a secret, and a queued note is stored. Give its name instead.",
    );
  }
  const { turn, attention: { phase } } = updateSession(store, key, (session) => {
    if ([...notesIn(session.queue), text].join().length > MAX_QUEUED_LENGTH) {
      throw new AppError(
        "invalid",
        "An agent's queued notes may hold 8,000 characters in all. Put more in a file, and name it.",
      );
    }
    return enqueue(to, session, { kind: "note", text });
  });
  const isWorking = phase === "working";
  const when = isWorking ? "after its current call, or when it stops" : "with its next prompt";
  const number = isWorking ? turn.number : nextPromptTurn(turn);
  return { delivered: false, queued: true, turn: number, why: `The agent will get it ${when}.` };
}

function enqueue({ store }: Context, session: Session, message: Message): Session {
  setSteered(store.dir, session.host, session.id, true);
  return { ...session, queue: [...session.queue, message] };
}
