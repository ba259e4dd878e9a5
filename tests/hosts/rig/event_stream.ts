import type { HttpReply } from "./host.ts";

/** Server-sent events, each named for its `type`. */
export function eventStream(events: { type: string; [field: string]: unknown }[]): HttpReply {
  return {
    contentType: "text/event-stream",
    body: events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(""),
  };
}
