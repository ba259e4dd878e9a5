import type { EventOf } from "../model/event.ts";
import type { Verdict } from "../model/verdict.ts";
import { isPruneDue, prune } from "../store/prune.ts";
import { type HookContext, isolated } from "./context.ts";
import { instructions } from "./instructions.ts";
import { placeOf } from "./occurrence.ts";
import { withSession } from "./with_session.ts";

export function onSessionStart(context: HookContext<EventOf<"session-start">>): Promise<Verdict> {
  return withSession(context, async (handle) => {
    const { event, now } = context;
    const { store, config } = handle;
    const place = isolated(context, "board", () => placeOf(context, handle.session.attention));
    const { turn } = handle.update((session) => handle.record(session, { place }));
    if (store.durable && isPruneDue(store, now)) {
      isolated(context, "pruning of old records", () => store.transaction(() => prune(store, config, now)));
    }
    // A resumed conversation has the instructions already, unless it began before we were installed.
    return event.cause === "resumed" && turn.number > 0 ? {} : { toAgent: await instructions(context, handle) };
  });
}
