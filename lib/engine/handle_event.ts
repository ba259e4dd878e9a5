import type { EventContext } from "./context.ts";
import type { Examined } from "./examine.ts";
import type { Reply } from "./reply.ts";
import type { SessionHandle } from "./session.ts";

/** Only the handler of this event is loaded. `examined` is a call that the caller has looked at already. */
export async function handleEvent(context: EventContext, handle: SessionHandle, examined?: Examined): Promise<Reply> {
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
