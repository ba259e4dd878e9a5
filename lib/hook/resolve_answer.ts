import type { Turn } from "../session/session.ts";
import { fingerprint } from "../base/fingerprint.ts";
import type { Event } from "../model/event.ts";
import type { Delivery } from "./part.ts";

/** A stop with its own answer, for hosts that send the text ahead of it, or joined to the answers before. */
export function withAnswer({ event, adapter }: Delivery, { words, heard }: Turn): Event {
  if (event.kind !== "stop" || event.answer !== undefined) return event;
  const { allSaid } = event;
  // The transcript may lag, so it counts only where the event bears it out.
  const last = allSaid && event.transcript ? adapter.lastWords?.(event.transcript) : undefined;
  if (last?.trim() && allSaid!.trimEnd().endsWith(last.trimEnd())) return { ...event, answer: last };
  const repeats = heard && allSaid !== undefined && fingerprint(allSaid.slice(0, heard.length)) === heard.mark;
  return { ...event, answer: repeats ? allSaid.slice(heard.length).trim() : allSaid ?? words };
}
