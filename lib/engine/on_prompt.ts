import type { EventOf } from "../model/event.ts";
import { grantInPrompt } from "../model/guard.ts";
import { isRelayed } from "../turn/relayed.ts";
import { type EventContext, isolated, isolatedAsync } from "./context.ts";
import { instructions } from "./instructions.ts";
import { newsOfLocks } from "./locks.ts";
import { placeOf } from "./occurrence.ts";
import type { Reply } from "./reply.ts";
import type { SessionHandle } from "./session.ts";
import { scanAndSettle } from "./scan_and_settle.ts";

type Context = EventContext<EventOf<"prompt">>;

export async function onPrompt(context: Context, handle: SessionHandle): Promise<Reply> {
  const { event, adapter } = context;
  if (isRelayed(handle.store, handle.session.key, event.text, context.now)) return onRelayed(context, handle);
  const { turn, attention } = handle.session;
  const place = isolated(context, "board", () => placeOf(context, attention));

  // The scan comes first: what changed before the prompt is no part of a new turn.
  await scanAndSettle(context, handle, (session) => handle.record(session, { place }));

  const wasCompacted = (adapter.compactedAt?.(event.transcript ?? "") ?? 0) > turn.promptedAt;
  const again = wasCompacted ? await instructions(context, handle) : [];
  const granted = await isolatedAsync(context, "guard", () => takeGrant(context, handle));
  const footer = await isolatedAsync(context, "footer", () => askForFooter(context, handle));
  return {
    toAgent: [...again, newsOfLocks(handle, wasCompacted), ...granted?.toAgent ?? [], ...footer ?? []],
    toUser: granted?.toUser,
    isTyped: true,
  };
}

/** What an agent wrote only wakes the session: it grants nothing, answers nothing and clears nothing. */
async function onRelayed(context: Context, handle: SessionHandle): Promise<Reply> {
  const { text, ...sender } = context.event;
  await scanAndSettle(
    context,
    handle,
    (session) => handle.record(session, { event: { ...sender, kind: "wake", finished: [] } }),
  );
  const code = grantInPrompt(text)?.code;
  if (!code) return {};
  return {
    toAgent: ["That prompt came from an agent, not from the user, so it allows nothing."],
    toUser: [`An agent scheduled or sent these words, so they allow nothing. You can run: handback allow ${code}`],
  };
}

async function takeGrant({ event, now }: Context, handle: SessionHandle): Promise<Reply> {
  const typed = grantInPrompt(event.text);
  if (!typed) return {};
  const { grant, interceptionWithCode } = await import("../features/guard/grants.ts");
  const log = await handle.openLog();
  let reply: Reply = {
    toUser: [`This session has no open code ${typed.code}. \`handback allow\` lists the open ones.`],
  };
  handle.update((session) => {
    const interception = interceptionWithCode(session.guard, typed.code, now);
    if (!interception) return session;
    const { guard, note } = grant(session.guard, interception, typed.forSession, now);
    log(note);
    reply = { toAgent: [`${note.summary}. Repeat the stopped action exactly as it was.`], toUser: [note.summary] };
    return { ...session, guard };
  });
  return reply;
}

async function askForFooter({ capabilities, env, now }: Context, handle: SessionHandle): Promise<string[]> {
  const { footer: setting } = handle.config;
  if (setting === "off" || (setting === "auto" && !capabilities().wantsFooter) || !capabilities().attended) return [];
  const { footerInstruction } = await import("../features/footer/instruction.ts");
  const { footer, toAgent } = footerInstruction(handle.store, handle.session, env, now);
  if (footer.peersTold !== handle.session.footer.peersTold) handle.update((session) => ({ ...session, footer }));
  return toAgent;
}
