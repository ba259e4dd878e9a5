// What an agent is still to be told.
import type { Message } from "../model/session.ts";

const MAX_OF_A_KIND = 5;

export function withMessages(queue: readonly Message[], kind: Message["kind"], texts: string[]): Message[] {
  const known = queue.filter((one) => one.kind === kind).map(({ text }) => text);
  const kept = [...new Set([...known, ...texts])].slice(-MAX_OF_A_KIND).map((text) => ({ kind, text }));
  return [...queue.filter((one) => one.kind !== kind), ...kept];
}

/** Only the latest stop's reminder counts. */
export function withReminder(queue: readonly Message[], text: string | undefined): Message[] {
  return withMessages(queue.filter(({ kind }) => kind !== "reminder"), "reminder", text ? [text] : []);
}

export function dueMessages(queue: readonly Message[], atPrompt: boolean): Message[] {
  return queue.filter((one) => !isSteering(one) && (atPrompt || one.kind === "context"));
}

export function isSteering({ kind }: Message): boolean {
  return kind === "note" || kind === "stop";
}

export function notesIn(queue: readonly Message[]): string[] {
  return queue.filter(({ kind }) => kind === "note").map(({ text }) => text);
}

export function stopIn(queue: readonly Message[]): Message | undefined {
  return queue.find(({ kind }) => kind === "stop");
}
