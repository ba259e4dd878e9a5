// What hooks tell each other through the journal, so that an ordinary tool event can leave the store shut.
import type { EventContext } from "../engine/context.ts";
import { type Details, occurrenceOf } from "../engine/occurrence.ts";
import type { Event, Tool } from "../model/event.ts";
import type { Occurrence } from "../model/occurrence.ts";
import { appendToJournal, type JournalLine, lastLineOf } from "../store/journal.ts";
import { isSteered } from "../store/steering.ts";

export type Note = Omit<JournalLine, "host" | "session">;

/** The session's latest line, or that of the start of one of its calls. */
export function lastNote({ host, event }: EventContext, stateDir: string, call?: string): Note | undefined {
  const note = lastLineOf(stateDir, host, event.sessionId, call);
  return note && isSteered(stateDir, host, event.sessionId) ? { ...note, needsStore: true } : note;
}

/** Returns whether the line is now safe. */
export function leaveNote({ host, event }: EventContext, stateDir: string, note: Note): boolean {
  const call = note.call ?? (event.kind === "tool-start" ? event.call.id : undefined);
  return appendToJournal(stateDir, { ...note, host, session: event.sessionId, call });
}

/** Leaves an ordinary tool event for the next one that opens the store. What `last` says still holds. */
export function writeDown(context: EventContext, stateDir: string, last: Note, details: Details): boolean {
  const { root, alone, config, warned, envFiles, copies = false } = last;
  const occurrence = withoutTexts(occurrenceOf(context, details, copies));
  return leaveNote(context, stateDir, { root, alone, config, warned, envFiles, copies, occurrence });
}

/** A call's command, input and output may each hold a secret. */
function withoutTexts(occurrence: Occurrence): Occurrence {
  const { event } = occurrence;
  if (event.kind !== "tool-start" && event.kind !== "tool-end") return occurrence;
  const { tool } = event.call;
  const bare: Tool = tool.kind === "shell"
    ? { ...tool, command: "" }
    : tool.kind === "edit"
    ? { kind: "edit", paths: [], input: undefined }
    : tool.kind === "other"
    ? { kind: "other", acts: tool.acts, paths: [] }
    : tool.kind === "inert"
    ? { kind: "inert", acts: tool.acts }
    : tool;
  const result = event.kind === "tool-end" && { result: { ...event.result, output: undefined }, response: undefined };
  return { ...occurrence, event: { ...event, call: { ...event.call, tool: bare }, ...result } as Event };
}
