// Makes the host's verdict of what a handler has to say.
import { printable } from "../base/printable.ts";
import { warningsFingerprint } from "../config/config.ts";
import { type Alert, SIGNATURE, type Verdict } from "../model/verdict.ts";
import { dueMessages, withMessages } from "../turn/queue.ts";
import type { EventContext } from "./context.ts";
import type { SessionHandle } from "./session.ts";

type Texts = (string | false | undefined)[];

export interface Reply {
  decision?: Verdict["decision"];
  toAgent?: Texts;
  toUser?: Texts;
  response?: unknown;
  cardNote?: string;
  alert?: Alert;
  /** It answers a prompt that the user typed. */
  isTyped?: boolean;
  /** The end of the call that has just started has more to do than be recorded. */
  endNeedsStore?: boolean;
}

export function verdictOf(context: EventContext, handle: SessionHandle, reply: Reply): Verdict {
  const { event, internalErrors } = context;
  // A warning on every tool call would bury the session.
  const speaksUp = !event.agentId && (event.kind === "session-start" || event.kind === "stop");
  return signedVerdict({
    ...reply,
    toAgent: whenHeard(context, handle, reply),
    toUser: [...reply.toUser ?? [], ...configWarnings(context, handle, speaksUp), ...speaksUp ? internalErrors : []],
  });
}

/** A new one is given at once, since a rule may be off meanwhile. */
function configWarnings({ event }: EventContext, handle: SessionHandle, speaksUp: boolean): string[] {
  const warned = warningsFingerprint(handle.loaded);
  if (event.agentId || warned === handle.session.warned) return speaksUp ? handle.loaded.warnings : [];
  handle.update((session) => ({ ...session, warned }));
  return handle.loaded.warnings;
}

function signedVerdict({ decision, toAgent = [], toUser = [], response, cardNote, alert }: Reply): Verdict {
  const forUser = signed(toUser);
  return {
    decision: decision && { ...decision, reason: printable(SIGNATURE + decision.reason) },
    toAgent: signed(toAgent),
    toUser: forUser && printable(forUser),
    response,
    cardNote: signed([cardNote]),
    alert,
  };
}

/** Adds what has waited for this event. Some hosts pass context on only at some events, and until then all of it waits. */
function whenHeard(
  { event, capabilities }: EventContext,
  handle: SessionHandle,
  { toAgent = [], isTyped }: Reply,
): string[] {
  const texts = toAgent.filter((text) => typeof text === "string");
  const hasDue = dueMessages(handle.session.queue, isTyped === true).length > 0;
  if (event.agentId || (texts.length === 0 && !hasDue)) return texts;
  const isDropped = capabilities().dropsContext;
  if (!isDropped && !hasDue) return texts;
  let all: string[] = [];
  handle.update((session) => {
    const due = dueMessages(session.queue, isTyped === true);
    all = [...due.map(({ text }) => text), ...texts];
    const rest = session.queue.filter((message) => !due.includes(message));
    return { ...session, queue: isDropped ? withMessages(rest, "context", all) : rest };
  });
  return isDropped ? [] : all;
}

function signed(texts: Texts): string | undefined {
  const text = [...new Set(texts)].filter(Boolean).join("\n");
  return text === "" ? undefined : SIGNATURE + text;
}
