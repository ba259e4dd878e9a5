import { type EventContext, isolatedAsync } from "./context.ts";
import type { Reply } from "./reply.ts";
import type { SessionHandle } from "./session.ts";

/** Waits, wake-ups, interrupts, the session's end, and a subagent's events apart from its calls. None is judged. */
export async function onOtherEvent(context: EventContext, handle: SessionHandle): Promise<Reply> {
  const { event, now } = context;
  const before = handle.session;
  const isWorking = before.attention.phase === "working" && before.turn.outcome !== "waiting";
  if ("ifWorking" in event && event.ifWorking && (!isWorking || before.movedAt > now)) return {};
  const tool = event.kind === "wait" ? event.call?.tool : undefined;
  const shown = tool?.kind === "shell"
    ? (await import("./shown_request.ts")).shownCommand(
      handle.hide(tool.command),
      tool.dialect,
      await context.files.shellEnv(),
      event.cwd,
    )
    : undefined;
  const after = handle.update((session) => handle.record(session, { shown }));
  if (["wake", "interrupt", "stop"].includes(event.kind)) {
    await (await import("./scan_and_settle.ts")).scanAndSettle(context, handle);
  }
  const attention = import("../features/attention/alerts.ts");
  return { alert: await isolatedAsync(context, "board", async () => (await attention).alertOnChange(before, after)) };
}
