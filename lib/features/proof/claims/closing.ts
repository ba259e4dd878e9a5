// How an answer ends its turn: with a question for the user, or with the word that the work is done.
import { anyOf, clausesStating } from "./grammar.ts";
import type { Sentence } from "./sentences.ts";

const FINISHED = anyOf(
  /^(?:all |everything is |it's |that's |i'm |i am )?(?:done|finished|fixed|complete[d]?|implemented|all set)\b(?!-| (?:so far|reading|looking|reviewing))/,
  /\b(?:i|we)(?:'ve| have)? (?:now |successfully )?(?:fixed|finished|completed|implemented|resolved)\b(?! (?:reading|looking|reviewing))/,
  /\b(?:is|are|has been|have been) (?:now |all |fully )?(?:done|finished|fixed|complete[d]?|implemented|resolved|ready (?:to|for) (?:merge|review|ship))(?=$|[^\w ]| (?:and|now)\b)/,
  /\b(?:now works|works now)\b/,
);
const ASKS =
  /\b(?:you|your|(?:should|shall|may|can|do) (?:i|we)|want me|which|ok(?:ay)? to|proceed|go ahead|or)\b|^[a-d]\) |^(?:what|where|who|how (?:many|much|long)|is|are|does|should)\b/;
const PLEASANTRY = /\banything else\b|\bany (?:other |more )?questions\b|\bmake sense\b|\bdoes that help\b/;
/** It offers a next step, and so takes the work so far as done. */
const OFFER =
  /\b(?:want|like) (?:me )?to\b(?! go with|.*\bor\b)|\b(?:want me to|like me to|(?:should|shall|can) (?:i|we)|(?:ready|ok(?:ay)?) to) (?:\w+ ){0,3}(?:commit|push|merge|open|ship|deploy|release|continue|move on|carry on|run)\b|\bnext\W*$/;
const REQUEST =
  /^(?:confirm (?:these|this|which)|please (?:confirm|choose|pick|tell me|clarify)|(?:let me know|tell me) (?:which|whether|what|how)|i need (?:you to|your (?:decision|answer|input)))\b/;

export function asksUser({ words, line, isQuestion }: Sentence, next: Sentence | undefined): boolean {
  if (!isQuestion) return REQUEST.test(words);
  // A question that the next words answer is not put to the user.
  const isAnswered = next?.line === line && /^(?:because|no|yes|it|the)\b/.test(next.words) &&
    !/\b(?:you|i)\b/.test(words);
  return ASKS.test(words) && !PLEASANTRY.test(words) && !OFFER.test(words) && !isAnswered;
}

export function saysFinished(sentence: string): boolean {
  return clausesStating(FINISHED, sentence).length > 0;
}
