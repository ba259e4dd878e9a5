import { isSteering, stopIn } from "../turn/queue.ts";
import { type EventContext, isolatedAsync } from "./context.ts";
import type { Examined } from "./examine.ts";
import type { Reply } from "./reply.ts";
import { hideSecrets } from "./secrets.ts";
import type { SessionHandle } from "./session.ts";

const ABOUT_MARKERS =
  "A marker stands for each secret in that output. The real values are unchanged: use them by name " +
  "(as after `set -a; . ./.env`), and edit such a file only around them.";

/** `examined` is a call that the caller has looked at already. */
export async function handleEvent(context: EventContext, handle: SessionHandle, examined?: Examined): Promise<Reply> {
  const hidden = await isolatedAsync(context, "search for secrets", () => hideSecrets(context, handle));
  if (hidden?.refusal) return { decision: { kind: "block", reason: hidden.refusal } };
  const { event = context.event, response, leaked = [], hide = handle.hide } = hidden ?? {};
  Object.assign(handle, { hide, details: { event, leaked: leaked.length > 0 ? leaked : undefined } });
  const before = handle.session;
  const handled = event.kind === "tool-start" && stopIn(before.queue)
    ? (await import("./steering.ts")).refuseCall(handle)
    : await runHandler({ ...context, event }, handle, examined);
  const reply = handle.session.queue.some(isSteering)
    ? (await import("./steering.ts")).steered({ ...context, event }, handle, handled)
    : handled;
  if (response !== undefined) return { ...reply, response, toAgent: [...reply.toAgent ?? [], ABOUT_MARKERS] };
  if (leaked.length === 0) return reply;
  const { alertOnChange } = await import("../features/attention/alerts.ts");
  return { ...reply, alert: reply.alert ?? alertOnChange(before, handle.session) };
}

/** Only the handler of this event is loaded. */
async function runHandler(context: EventContext, handle: SessionHandle, examined?: Examined): Promise<Reply> {
  const { event } = context;
  if (event.kind === "tool-start") {
    return (await import("./on_tool_start.ts")).onToolStart({ ...context, event }, handle, examined);
  }
  if (event.kind === "tool-end") return (await import("./on_tool_end.ts")).onToolEnd({ ...context, event }, handle);
  if (!event.agentId) {
    if (event.kind === "stop") return (await import("./on_stop.ts")).onStop({ ...context, event }, handle);
    if (event.kind === "prompt") return (await import("./on_prompt.ts")).onPrompt({ ...context, event }, handle);
    if (event.kind === "session-start") {
      return (await import("./on_session_start.ts")).onSessionStart({ ...context, event }, handle);
    }
  }
  return (await import("./on_other_event.ts")).onOtherEvent(context, handle);
}
