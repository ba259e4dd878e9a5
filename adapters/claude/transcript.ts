import * as v from "valibot";
import { linesFromEnd, linesNearEnds } from "../../lib/base/json_lines.ts";
import { firstMatch, match, optionalText } from "../common/payload.ts";

/** Each block of a message is a line of its own, and the lines of one message share its id. */
export function textBeforeCall(transcript: string, callId: string): string | undefined {
  const block = v.object({ type: v.string(), text: optionalText, id: optionalText });
  const schema = v.object({
    type: v.literal("assistant"),
    message: v.object({ id: optionalText, content: v.array(block) }),
  });
  let found: { messageId: string | undefined } | undefined;
  const texts: string[] = [];
  for (const line of linesFromEnd(transcript, '"assistant"')) {
    const message = match(schema, line)?.message;
    if (!message) continue;
    if (found && message.id !== found.messageId && texts.length > 0) break;
    for (const { type, id, text } of message.content.toReversed()) {
      if (!found && id === callId) found = { messageId: message.id };
      else if (found && text) texts.unshift(text);
      else if (found && type === "tool_use" && message.id !== found.messageId) return texts.join("\n\n") || undefined;
    }
  }
  return texts.join("\n\n") || undefined;
}

/** No event has the folders of `--add-dir`. The transcript notes them near its top, and again when they change. */
export function addedDirs(transcript: string): string[] {
  const KEY = '"additionalWorkingDirectories"';
  const snapshot = v.object({ additionalWorkingDirectories: v.array(v.string()) });
  const schema = v.object({ type: v.literal("attachment"), attachment: v.object({ snapshot }) });
  return firstMatch(schema, linesNearEnds(transcript, KEY))?.attachment.snapshot.additionalWorkingDirectories ?? [];
}

export function contextUsed(transcript: string, window: number | undefined): number | undefined {
  const tokens = v.fallback(v.number(), 0);
  const usage = v.object({
    input_tokens: tokens,
    cache_creation_input_tokens: tokens,
    cache_read_input_tokens: tokens,
  });
  const schema = v.object({ type: v.literal("assistant"), message: v.object({ usage }) });
  const used = window ? firstMatch(schema, linesFromEnd(transcript, '"usage"'))?.message.usage : undefined;
  return used && Object.values(used).reduce((sum, count) => sum + count) / window!;
}
