import type { EventOf } from "../model/event.ts";
import { isPruneDue, prune } from "../store/prune.ts";
import { type EventContext, isolated } from "./context.ts";
import { instructions } from "./instructions.ts";
import { newsOfLocks } from "./locks.ts";
import { placeOf } from "./occurrence.ts";
import type { Reply } from "./reply.ts";
import type { SessionHandle } from "./session.ts";

export async function onSessionStart(
  context: EventContext<EventOf<"session-start">>,
  handle: SessionHandle,
): Promise<Reply> {
  const { event, now } = context;
  const { store, config } = handle;
  const place = isolated(context, "board", () => placeOf(context, handle.session.attention));
  const { turn } = handle.update((session) => handle.record(session, { place }));
  if (handle.isLive && !handle.loaded.retentionInDoubt && isPruneDue(store, now)) {
    isolated(context, "pruning of old records", () => store.transaction(() => prune(store, config, now)));
  }
  // A resumed conversation has the instructions already, unless it began before we were installed.
  return event.cause === "resumed" && turn.number > 0
    ? {}
    : { toAgent: [...await instructions(context, handle), newsOfLocks(handle, true)] };
}
