// Whether a sentence states something as so now, rather than denying, planning or recalling it.

export const RUNNERS = /(?:pytest|jest|vitest|rspec|minitest|junit|phpunit|xctest|mocha|playwright|cypress)/.source;

export function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join("|"));
}

/** Before a statement, these make it a plan, a condition, an instruction or hearsay. */
const UNREAL = anyOf(
  /\b(?:if|unless|once|until|when(?:ever)?|where|whether|assuming|provided|(?:gated|depends|conditional) on)\b/,
  /\b(?:should|would|will|shall|could|might|may|must|can|needs? to|going to|want|ready to|about to|try(?:ing)? to)\b|'(?:ll|d)\b/,
  /\b(?:plan(?:ning)? (?:is )?to|expect\w*|hope\w*|ensur(?:es?|ing)|make sure|so that|to (?:make|get|keep|have|see|confirm|verify|check))\b/,
  /\b(?:please|let's|let me|requires?|goal|todo|criteria|next steps?|suppos\w+)\b/,
  /\b(?:probably|likely|think|believe|said|says?|claim\w*|according to|mentioned|told|asked|means)\b/,
  /\b(?:about|of|explains?|explained) (?:how|why)\b/,
  /\b(?:checks|verifies|asserts|confirms|enough \w+) that\b|: (?:confirm|check|verify|write)\b/,
  /^(?:then |now |just )?(?:run|re-?run|use|check|verify|confirm|make|get|wait|try|keep|had|after (?:the |all )?tests)\b/,
  /^(?:then |now |just )?(?:commit|push)\b(?! ?[:|]| (?:and push ?[:|]|created|made|succeeded|githash|hash|sha|id|is|was|done|complete|successful)\b)/,
);
/** These govern what follows a dash too. */
const LEADS_ON =
  /\b(?:if|once|when|until|next|goal|todo|expect\w*|criteria|said|says|ci|before|will|should|you|your)\b/;
const NEGATED = /\b(?:not|no|never|none|nothing|neither|nor|cannot|without|unable|yet to)\b|n't\b/;
const CONDITION = /\b(?:if|unless|once|when(?:ever)?|only|as long as|provided|regardless)\b|^: no\b/;
export const PAST =
  /\b(?:before (?:my|the|this|these|that|i|we|any|making|editing)|previously|earlier|originally|initially|at first|used to|yesterday|baseline|last (?:time|turn|session|night|week|month|year)|prior to|at the start|was passing|were passing|were green|had passed)\b|\bbefore\W*$|^before\b/;
export const NO_FAILURES =
  /\b(?:with(?:out)? )?(?:no|0|zero|without(?: any)?) (?:\w+ )?(?:fail\w*|errors?|regressions?|conflicts?|warnings?|skip\w*|issues|problems)\b|\bfail(?:ed|ures)?: 0\b/g;

/** These sound like a plan or like the past, and belong to a statement of what is so now. */
const ASIDES: readonly RegExp[] = [
  / to (?:verify|confirm|check|make sure|ensure) [^,]{0,80}(?=, and )(?<=\b(?:re-?)?ran .{0,160})/g,
  /\b(?:(?:i|we) can confirm(?: that)?|as (?:expected|requested|(?:you )?asked),?) /g,
  /\b(?:that|which) (?:previously|were|was|used to) (?:be )?fail\w*(?: before| earlier| this \w+)? ?/g,
  /\b(?:just )?as (?:it|they) did before|\b(?:that )?you(?:'d| had)? (?:already )?made(?: earlier)? ?/g,
  /\b(?:previously|formerly)[ -](?:failing|red|broken) /g,
];

export function clausesOf(sentence: string): string[] {
  return sentence.split(/; |,? \b(?:but|although|though|however|whereas)\b,? |, while /);
}

export function clausesWithoutAsides(sentence: string): string[] {
  return clausesOf(ASIDES.reduce((rest, aside) => rest.replace(aside, ""), sentence)).flatMap(withParts);
}

/** What stands on either side of a dash is often a statement of its own. */
function withParts(clause: string): string[] {
  const parts = clause.split(/ [—–] | - (?=[a-z])/);
  return parts.length > 1 && !LEADS_ON.test(clause) ? [clause, ...parts] : [clause];
}

/** Whether `clause` states what `pattern` first matches in it, after a subject that `fits`. */
export function states(pattern: RegExp, clause: string, fits?: (before: string) => boolean): boolean {
  const found = pattern.exec(clause);
  if (!found || (fits && !fits(clause.slice(0, found.index)))) return false;
  const end = found.index + found[0].length;
  const upTo = clause.slice(0, end).replace(NO_FAILURES, "");
  const after = clause.slice(end).split(/[,(—]| and | so /, 1)[0]!;
  return !UNREAL.test(upTo) && !NEGATED.test(upTo.split(/, (?:and|so) /).at(-1)!) && !PAST.test(clause) &&
    !CONDITION.test(after);
}

export function clausesStating(pattern: RegExp, sentence: string): string[] {
  return clausesWithoutAsides(sentence).filter((clause) => states(pattern, clause));
}

/** "11 of 12" */
export function isShortOfAll(clause: string): boolean {
  const [, passed, total] = /\b(\d+) ?(?:\/|of(?: the)?|out of) ?(\d+)\b/.exec(clause) ?? [];
  return passed !== total;
}
