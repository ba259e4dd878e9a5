import type { Verdict } from "../model/verdict.ts";
import { type HookContext, isolated, loadFeature } from "./context.ts";
import { withSession } from "./with_session.ts";

/** Waits, wake-ups, interrupts, the session's end, and a subagent's events apart from its calls. None is judged. */
export function onOtherEvent(context: HookContext): Promise<Verdict> {
  return withSession(context, async (handle) => {
    const { event, now } = context;
    const before = handle.session;
    const isWorking = before.attention.phase === "working" && before.turn.outcome !== "waiting";
    if (event.kind === "interrupt" && event.ifWorking && (!isWorking || before.movedAt > now)) return {};
    const after = handle.update(handle.record);
    if (["wake", "interrupt", "stop"].includes(event.kind)) {
      await (await import("./witness.ts")).witness(context, handle);
    }
    const attention = await loadFeature(import("../features/attention/alerts.ts"));
    return { alert: isolated(context, "board", () => attention().alertOnChange(before, after)) };
  });
}
