// When an item stops being owed.
import type { AttentionState, OwedItem } from "../../model/attention.ts";

const QUESTION =
  /[?？؟](?:\s|$)|^(?:(?:but|and|so|wait|hm+|ok(?:ay)?|first|please)\b[\s,.]*)*(?:why|what|how|which|where|who|explain|clarify|compare|elaborate|remind me|tell me|show me|i don['’]?t (?:get|understand|follow))\b/i;
const ANSWER =
  /^(?:(?:option )?\d|(?:y|yes|yep|no|nope|ok(?:ay)?|sure|done|go|do it|proceed|continue|use|pick|choose|take|keep|skip|let['’]s|the (?:first|second|third|last|recommended))\b|i(?:['’]ve| have| did| ran| set| \w+ed)\b)/i;

/** A clear answer settles what was owed. After any other prompt, the turn's end decides. */
export function afterPrompt(attention: AttentionState, prompt: string): AttentionState {
  const items = attention.items.filter(({ reason }) => reason !== "plan");
  if (namesItem(prompt)) return { ...attention, items };
  const followedBy = isQuestion(prompt) ? "question" : ANSWER.test(prompt) ? undefined : "other";
  return {
    ...attention,
    items: items.flatMap((item) =>
      outlastsPrompts(item, attention) ? [item] : followedBy ? [{ ...item, followedBy }] : []
    ),
    ...followedBy !== "question" && { unfinished: false },
  };
}

/** A change or a new report takes the place of what the user has typed past. Mere talk leaves it owed. */
export function afterTurn(attention: AttentionState, hasMovedOn: boolean): AttentionState {
  const items = attention.items.flatMap(({ followedBy, ...item }) =>
    followedBy && (hasMovedOn || (followedBy === "other" && item.reason)) ? [] : [item]
  );
  return { ...attention, items };
}

/** An answer from outside names its item when there are several, and is to that one alone. */
export function namesItem(prompt: string): boolean {
  return prompt.startsWith('On "');
}

export function isQuestion(prompt: string): boolean {
  return QUESTION.test(prompt);
}

/** A script's prompt does not show that anyone has seen what we found. */
function outlastsPrompts({ reason }: OwedItem, { headless }: AttentionState): boolean {
  return reason === "loss" || (reason !== undefined && headless === true);
}
