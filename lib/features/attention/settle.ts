// When an item stops being owed.
import type { AttentionState, OwedItem, SettledItem } from "../../model/attention.ts";

const QUESTION =
  /[?？؟](?:\s|$)|^(?:(?:but|and|so|wait|hm+|ok(?:ay)?|first|please)\b[\s,.]*)*(?:why|what|how|which|where|who|explain|clarify|compare|elaborate|remind me|tell me|show me|i don['’]?t (?:get|understand|follow))\b/i;
const PICKS =
  /^(?:(?:option )?(?:\d|[a-d](?:$|[.,)]))|(?:y|yes|yep|no|nope|sure|go (?:with|for|ahead)|do it|use|pick|choose|take|keep|skip|both|neither|the (?:first|second|third|last|former|latter|recommended)|(?:ok(?:ay)?|go|proceed|agreed)\W*$)(?!\w))/i;
const GOES_ELSEWHERE =
  /^(?:(?:ok(?:ay)?|and|now|but|please)\W+)*(?:also|first|meanwhile|before|btw|by the way|unrelated|separately)\b/i;
const PUTS_OFF = /\b(?:not sure|later|not yet|let me think|hm+|continue|go on|thanks)\b/i;
const NOT_YET = /\b(?:not|never|yet to|will|later|once|when|after|if|until|should|must|needs?)\b|n['’]t\b|['’]ll\b/i;
const PAST = "done|did|set|ran|sent|made|put|wrote|paid|got|\\p{L}+ed";
const REPORTS_DEED = new RegExp(
  `^(?:(?:i|we)(?:['’]ve| have)? )?(?:(?:just|already|now|all|both) )?(?:${PAST})\\b|(?:\\b(?:is|are|was|were|been)|['’]s) (?:now |all |already )?(?:${PAST}|in place)\\b|\\b(?:done|\\p{L}+ed)$`,
  "iu",
);
const BARE_DONE =
  /^(?:(?:i|we)(?:['’]ve| have)? |(?:it|that)(?:['’]s| is) |all |both )?(?:just |already )?(?:done|did|finished|handled)(?: (?:it|that|this|so|both|them|all))?(?: now| already)?$/i;
const FILLER =
  /^(?:the|and|for|you|your|with|that|this|should|which|what|want|have|has|are|from|into|not|now|one|use|add|fix|also|all|its|recommended)$/;

/** Keeps what leaves the inbox, and why. */
export function settle(
  attention: AttentionState,
  leaves: (item: OwedItem) => boolean,
  how: SettledItem["how"],
  at: number,
): AttentionState {
  const gone = attention.items.filter(leaves);
  if (gone.length === 0) return attention;
  const settled = [...attention.settled ?? [], ...gone.map((item) => ({ ...item, how, at }))];
  return { ...attention, items: attention.items.filter((item) => !gone.includes(item)), settled };
}

/** A prompt settles the items that it answers. Whether it ends a BROKEN item or a warning shows at the turn's end. */
export function afterPrompt(before: AttentionState, prompt: string, at: number): AttentionState {
  const attention = settle(before, ({ reason }) => reason === "plan", "answered", at);
  if (namesItem(prompt)) return attention;
  const asks = isQuestion(prompt);
  const answered = afterWords(attention, prompt, at);
  const wasAnswer = answered !== attention;
  const items = answered.items.map((item): OwedItem => {
    if (item.kind !== "broken") return asks || wasAnswer ? item : { ...item, passedOver: true };
    return outlastsPrompts(item, attention) ? item : { ...item, followedBy: asks ? "question" : "other" };
  });
  return { ...answered, items, ...!asks && { unfinished: false } };
}

/** Settles the decisions that the user's words answer, and the PENDING items that they call done. */
export function afterWords(attention: AttentionState, text: string, at: number): AttentionState {
  const leaves = (item: OwedItem): boolean =>
    item.kind === "pending" ? callsDone(text, item) : item.kind === "decision" && answers(text, item);
  return settle(attention, leaves, "answered", at);
}

/** A change or a new report takes the place of a BROKEN item that the user has typed past. Mere talk leaves it. */
export function afterTurn(attention: AttentionState, hasMovedOn: boolean, at: number): AttentionState {
  const leaves = ({ kind, followedBy, reason }: OwedItem): boolean =>
    kind === "broken" && followedBy !== undefined && (hasMovedOn || (followedBy === "other" && reason !== undefined));
  const settled = settle(attention, leaves, "resolved", at);
  return { ...settled, items: settled.items.map(({ followedBy: _, ...item }) => item) };
}

/** An answer from outside names its item when there are several, and is to that one alone. */
export function namesItem(prompt: string): boolean {
  return prompt.startsWith('On "');
}

export function isQuestion(prompt: string): boolean {
  return QUESTION.test(prompt);
}

/** Whether a reply that was given to just this item settles it. */
export function isSettledBy(reply: string, { kind }: OwedItem): boolean {
  if (kind === "pending") return deedsIn(reply).length > 0 || /^(?:y|yes|yep)\W*$/i.test(reply);
  return kind === "decision" && !isQuestion(reply);
}

function answers(text: string, { title, detail, reason, passedOver }: OwedItem): boolean {
  if (isQuestion(text)) return false;
  if (reason === "question") return true;
  if (GOES_ELSEWHERE.test(text)) return false;
  const options = Array.from(detail.matchAll(/^\s*\d+[.)] +([^:(—\n]+)/gm), ([, label]) => label).join(" ");
  const said = stemsOf(text);
  const shared = (words: string): number => stemsOf(words).intersection(said).size;
  const isShort = text.split(/\s+/).length <= 4;
  if (shared(`${title} ${options}`) >= (isShort ? 1 : 2)) return true;
  // A bare answer is to what was asked last.
  return !passedOver &&
    (PICKS.test(text) || shared(options) > 0 || (/^\S+(?: \S+)?$/.test(text) && !PUTS_OFF.test(text)));
}

function callsDone(text: string, { title, passedOver }: OwedItem): boolean {
  const wanted = stemsOf(title);
  const [verb] = wanted;
  return deedsIn(text).some((clause) => {
    if (BARE_DONE.test(clause)) return !passedOver || /\b(?:all|both)\b/i.test(clause);
    const said = stemsOf(clause.replace(/\b(?:done|did|just|already|been|them)\b/gi, ""));
    const shared = wanted.intersection(said);
    // "I rotated it" names the deed, and "the search key is done" its object. "I rotated the mail key" is another deed.
    return shared.size > 0 &&
      (shared.size === said.size || shared.size === wanted.size || shared.size - Number(shared.has(verb!)) >= 2);
  });
}

/** The clauses that tell of something that has been done. */
function deedsIn(text: string): string[] {
  return text.split(/(?<=[.!?;,:])\s+| (?:and|but|so) | [-–—] /).filter((clause) => !clause.endsWith("?"))
    .map((clause) => clause.replace(/^(?:ok(?:ay)?|yes|yep) |[.!;,:]+$/gi, "").trim())
    .filter((clause) => REPORTS_DEED.test(clause) && !NOT_YET.test(clause));
}

function stemsOf(text: string): Set<string> {
  const words = text.toLowerCase().match(/[\p{L}\p{N}]{3,}/gu) ?? [];
  return new Set(
    words.filter((word) => !FILLER.test(word)).map((word) => word.replace(/(?<=...)(?:ed|ing|es|e|s)$/, "")),
  );
}

/** A script's prompt does not show that anyone has seen what we found. */
function outlastsPrompts({ reason }: OwedItem, { headless }: AttentionState): boolean {
  return reason === "loss" || reason === "lock" || (reason !== undefined && headless === true);
}
