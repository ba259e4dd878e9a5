// Hosts deliver what an agent has scheduled or sent as if the user had typed it. Only its text gives it away.
import { promptMark } from "../model/event.ts";
import type { Step } from "../model/occurrence.ts";
import { readValue, writeValue } from "../store/marks.ts";
import type { Store } from "../store/store.ts";

const NAME = "relayed prompts";
const MAX_EXPECTED = 200;
/** A message that has not arrived by then went to a subagent, and the same words may be the user's. */
const MESSAGE_LIFE_MS = 3600 * 1000;

interface Expected {
  mark: string;
  /** The key of the session that wrote it. */
  from: number;
  to: "itself" | "another";
  at: number;
}

export function isRelayed(store: Store, session: number, text: string, now: number): boolean {
  return expected(store).some((one) => one.mark === promptMark(text) && isFor(one, session, now));
}

/** The caller holds a transaction. */
export function recordRelays(store: Store, from: number, { event, relay, denied, at }: Step): void {
  const save = (list: Expected[]): void => writeValue(store, NAME, JSON.stringify(list.slice(-MAX_EXPECTED)));
  if (relay && !denied) save([...expected(store), { ...relay, from, at }]);
  if (event.kind !== "stop" || event.agentId || !event.scheduled) return;
  const before = expected(store);
  const others = before.filter((one) => one.from !== from || one.to !== "itself");
  if (others.length === before.length && event.scheduled.length === 0) return;
  save([...others, ...event.scheduled.map((mark): Expected => ({ mark, from, to: "itself", at }))]);
}

function isFor({ from, to, at }: Expected, session: number, now: number): boolean {
  return to === "itself" ? from === session : from !== session && now - at < MESSAGE_LIFE_MS;
}

function expected(store: Store): Expected[] {
  return JSON.parse(readValue<string>(store, NAME) ?? "[]");
}
