import * as v from "valibot";
import { linesFromEnd, linesNearEnds } from "../../lib/base/json_lines.ts";
import { firstMatch, lenient, match } from "../common/payload.ts";
import { PICKER } from "./tools.ts";

/** The model's fixed answer to the summary that replaces a compressed conversation. */
const AFTER_SUMMARY = "Got it. Thanks for the additional context!";
const RECENT_BYTES = 512 * 1024;

const message = v.object({ type: v.string(), content: v.unknown() });
const reply = v.object({
  type: v.literal("gemini"),
  content: v.string(),
  toolCalls: lenient(v.array(v.object({ name: v.string() }))),
});

/** The stop event joins all that was said in the turn, words between tool calls too. This is the last message alone. */
export function lastWords(transcript: string): string | undefined {
  return firstMatch(reply, linesFromEnd(transcript, '"gemini"', RECENT_BYTES))?.content;
}

/** Our call ids are our own making, so this is the text above the latest card. */
export function textBeforeCall(transcript: string): string | undefined {
  for (const line of linesFromEnd(transcript, `"${PICKER}"`)) {
    const found = match(reply, line);
    if (found?.toolCalls?.some(({ name }) => name === PICKER)) return found.content || undefined;
  }
  return undefined;
}

/** No event tells of Esc, or of a rejected permission prompt. */
export function wasCancelled(transcript: string): boolean {
  const last = firstMatch(message, linesFromEnd(transcript, '"type"', RECENT_BYTES));
  return last?.type === "info" && last.content === "Request cancelled.";
}

/** The API error that the conversation ends in. The stop after it looks like any other. */
export function lastError(transcript: string): string | undefined {
  for (const line of linesFromEnd(transcript, '"type"', RECENT_BYTES)) {
    const { type = "info", content } = match(message, line) ?? {};
    if (type === "info") continue;
    return type === "error" ? /^\[(API Error[^]*)\]/.exec(String(content))?.[1] : undefined;
  }
  return undefined;
}

export function compactedAt(transcript: string): number | undefined {
  const found = firstMatch(
    v.object({ type: v.literal("gemini"), timestamp: v.string() }),
    linesFromEnd(transcript, AFTER_SUMMARY),
  );
  return found && (Date.parse(found.timestamp) || undefined);
}

/** The conversation opens with a description of the workspace, which lists `--include-directories`. */
export function addedDirs(transcript: string): string[] {
  const HEADING = "**Workspace Directories:**";
  const opening = v.object({
    type: v.literal("user"),
    content: v.array(v.object({ text: v.pipe(v.string(), v.startsWith("<session_context>")) })),
  });
  const text = firstMatch(opening, linesNearEnds(transcript, HEADING))?.content[0]?.text ?? "";
  const list = /^(?:\n {2}- .+)+/.exec(text.split(HEADING)[1] ?? "")?.[0] ?? "";
  return list.split("\n  - ").slice(1);
}
