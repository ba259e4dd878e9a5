// Makes the host's verdict of what a handler has to say.
import { printable } from "../base/printable.ts";
import { type Alert, SIGNATURE, type Verdict } from "../model/verdict.ts";
import { type HookContext, isolatedAsync } from "./context.ts";
import type { SessionHandle } from "./with_session.ts";

const MAX_PENDING = 5;

type Texts = (string | false | undefined)[];

export interface Reply {
  decision?: Verdict["decision"];
  toAgent?: Texts;
  toUser?: Texts;
  cardNote?: string;
  alert?: Alert;
  /** The end of the call that has just started has more to do than be recorded. */
  endNeedsStore?: boolean;
}

export async function verdictOf(context: HookContext, handle: SessionHandle, reply: Reply): Promise<Verdict> {
  const { event, internalErrors } = context;
  const alert = reply.alert && handle.config.notify !== "off"
    ? await isolatedAsync(
      context,
      "alert",
      async () => (await import("./deliver.ts")).deliver(context, handle, reply.alert!),
    )
    : undefined;
  // A warning on every tool call would bury the session.
  const speaksUp = !event.agentId && (event.kind === "session-start" || event.kind === "stop");
  return signedVerdict({
    ...reply,
    toAgent: whenHeard(context, handle, (reply.toAgent ?? []).filter((text) => typeof text === "string")),
    toUser: [...reply.toUser ?? [], ...speaksUp ? [...handle.loaded.warnings, ...internalErrors] : []],
    alert,
  });
}

function signedVerdict({ decision, toAgent = [], toUser = [], cardNote, alert }: Reply): Verdict {
  const forUser = signed(toUser);
  return {
    decision: decision && { ...decision, reason: printable(SIGNATURE + decision.reason) },
    toAgent: signed(toAgent),
    toUser: forUser && printable(forUser),
    cardNote: signed([cardNote]),
    alert,
  };
}

/** Some hosts pass context on only at some events. Until one of those, it waits in the session. */
function whenHeard({ event, capabilities }: HookContext, handle: SessionHandle, texts: string[]): string[] {
  if (event.agentId || (texts.length === 0 && handle.session.pendingContext.length === 0)) return texts;
  const isDropped = capabilities().dropsContext;
  if (!isDropped && handle.session.pendingContext.length === 0) return texts;
  let all: string[] = [];
  handle.update((session) => {
    all = [...new Set([...session.pendingContext, ...texts])].slice(-MAX_PENDING);
    return { ...session, pendingContext: isDropped ? all : [] };
  });
  return isDropped ? [] : all;
}

function signed(texts: Texts): string | undefined {
  const text = [...new Set(texts)].filter(Boolean).join("\n");
  return text === "" ? undefined : SIGNATURE + text;
}
