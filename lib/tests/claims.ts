// What a report says about tests, commits and pushes. A claim that is missed costs little; a wrong one blocks a turn.
import { isProse, type Line, LIST_MARK } from "../report/lines.ts";

export interface Claim {
  line: number;
  /** The sentence that makes it. */
  text: string;
}

export interface Claims {
  /** `all`: the whole suite is claimed. */
  testsPass?: Claim & { all: boolean };
  committed?: Claim;
  pushed?: Claim;
  /** It says that tests fail now. */
  admitsFailure: boolean;
  /** It says that tests were not run. */
  admitsNotRun: boolean;
  asksUser: boolean;
  saysFinished: boolean;
}

/** Longer sentences are judged by their start, which keeps every pattern's cost bounded. */
const MAX_SENTENCE = 600;

function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join("|"));
}

/** In the rest of a sentence, these make a statement a plan, a condition, an instruction or hearsay. */
const UNREAL =
  /\b(?:if|unless|once|until|when(?:ever)?|whether|assuming|provided|(?:gated|depends|conditional) on|should|would|will|shall|could|might|may|must|can|needs? to|going to|want|plan(?:ning)? to|expect\w*|hope\w*|ensur\w+|make sure|so that|to (?:make|get|keep|see|confirm|verify|check)|please|let's|let me|probably|likely|think|believe|said|says?|claim\w*|according to|mentioned|told|asked|requires?|goal|todo|criteria|next steps?|suppos\w+)\b|'ll\b|^(?:then |now |just )?(?:run|re-?run|check|verify|confirm|make|get|wait|try|commit|push|keep|after (?:the |all )?tests)\b/;
const NEGATED = /\b(?:not|no|never|none|nothing|neither|nor|cannot|without|unable|yet to)\b|n't\b/;
const PAST =
  /\b(?:before (?:my|the|this|these|that|i|we|any|making|editing)|previously|earlier|originally|initially|at first|used to|yesterday|baseline|last (?:time|turn|session|week)|prior to|at the start|was passing|were passing|were green|had passed)\b|\bbefore\W*$|^before\b/;
const ELSEWHERE =
  /\b(?:(?:in|on) (?:the )?(?:ci|main|master|github|staging|your|their)|^ci|ci (?:is|shows|run|tests|reports)|upstream|github actions|pipeline|your (?:run|machine)|you (?:ran|reported))\b/;
const NO_FAILURES =
  /\b(?:with(?:out)? )?(?:no|0|zero|without(?: any)?) (?:\w+ )?(?:fail\w*|errors?|regressions?|warnings?|skip\w*|issues|problems)\b|\bfail(?:ed|ures)?: 0\b/g;

/** These sound like a plan or like the past, and state what is so now. */
const EMPHASIS =
  /\b(?:(?:i|we) can confirm(?: that)?|as expected,?|(?:that|which) (?:previously|were|was|used to) (?:be )?fail\w*(?: before)?) /g;
const PASSES = anyOf(
  /\b(?:tests?(?: cases)?|specs|suites?|testcmd)(?: \([^()]{0,40}\))?(?:,? (?:and |& )?(?:the )?(?:lint\w*|build|type ?checks?|checks))*(?: (?:all|now|still|also|both|are|is|have|has|do|continues? to|ran and|run and))* (?:pass(?:es|ed|ing)?|green|succeed(?:s|ed)?)(?=$|[^\w -]| (?:[^\w`“]|\d+\/|now|again|locally|cleanly|successfully|with|without|after|(?:on|in)(?! (?:an? |the )(?:fake|mock|stub|dummy|\w+ (?:\w+ )?(?:to|as)\b))|from a (?:clean|fresh)|under|for|and|as|too|across|at|except|apart|here|fine|via|using|including))/,
  /\b(?:tests?|specs|suite|testcmd)(?: results?| run| status)? ?(?::|→|->|—|–|-|\||\() ?(?:✅ ?)?(?:all )?(?:\d+(?: ?\/ ?\d+)? )?(?:tests )?(?:pass(?:es|ed|ing)?|green|ok)\b/,
  /\b(?:tests|specs|suite|testcmd):? ?(?:✅|✓|✔)/,
  /\b(?:ran|reran|re-ran) .{0,40}\b(?:tests|suite|testcmd)\b.{0,20}\b(?:they|it|all(?: \d+)?|everything|which|\d+)(?: all| are| is)? (?:pass(?:es|ed|ing)?|green)\b/,
  /\b(?:passes|passed) (?:all (?:of )?(?:the )?|the (?:full |whole |entire ))(?:\d+ )?(?:tests|(?:test )?suite)(?! to\b)/,
  /\b(?:tests|suite|testcmd) (?:(?:all|now|still) )*(?:(?:ran|runs?|completed?|finished) (?:successfully|clean(?:ly)?\b(?![ -]?up))|(?:is|are) (?:all |both )?clean(?=$|[^\w ])|exit(?:s|ed) (?:with )?(?:code )?0\b)/,
  /^(?:pytest|jest|vitest|rspec|test suites): ?\d+ passed\b|^\d+ ?\/ ?\d+ (?:passing|passed|green)\W*$|^no (?:test failures|failing tests)\W*$/,
  /\b(?:ran|reran|re-ran) .{0,40}\b(?:tests|suite|testcmd)\b ?[:,—-]? (?:with )?no failures\b/,
);
const WHOLE =
  /\ball (?:of )?(?:the )?(?:\d[\d,]* )?(?:tests|specs)\b|\bevery test\b|\b(?:full|whole|entire|complete) (?:test )?suite\b|^(?:the )?(?:test suite|tests (?:are )?all)\b|\btests: all\b/;
const NARROWED =
  /\b(?:except|apart from|other than|besides|(?:tests|specs|pass|passed) (?:in|for|under|of|that|i) (?!\d)|(?:new|added|related|relevant|affected|remaining|other) tests)/;

const FAILS = anyOf(
  /\b(?:tests?|specs?|suites?|testcmd|test_\w+)\b.{0,60}\b(?<!\b(?:for|on|of|a|an|the|with|about|covers?|handles?) )(?:fail(?:s|ed|ing)?|red|broken|errors? out)\b/,
  /\b(?:tests?|specs?|suites?|testcmd|test_\w+)\b.{0,60}(?:\bnot|n't|\bno longer) (?:yet |all )?(?:pass\w*|green)\b/,
  /\b(?:failing|failed|broken|red) (?:\w+ )?(?:tests?|specs?)\b|\btest failures?\b|\bfailures? (?:in|remains?)\b/,
  /(?<!\b(?:after|every|to|\d) |\d)\b[1-9]\d* (?:\w+ )?(?:fail(?:s|ed|ing|ures?)?)\b|\bstill fail|\bnot all (?:the )?tests pass|\btests:? ?❌/,
  /(?:not|n't|unable to) (?:get|make) .{0,30}\b(?:pass|passing|green)\b/,
  /\b(?:tests?|specs?|suite|testcmd|test run)(?: \w+)?(?: (?:crash\w*|panic\w*|hangs?|segfault\w*|timed? ?s? ?out|errors? (?:at|on|during|with)|exit(?:s|ed) (?:with )?(?:code )?(?:[1-9]|non-?zero))|(?: not|n't) (?:compile|build))/,
  /\b(?:pre-?existing|unrelated|flaky|known|only|remaining) (?:\w+ )?failures?\b(?! (?:modes?|cases?|paths?))|\btests? (?:\w+ )?pass\w*,? (?:except|apart from|other than)\b/,
  /^`[^`]*` (?:is (?:still )?(?:red|failing)\b|fails(?=$|[^\w ]| (?:now|as|for now)\b))|\bfails\b.{0,60}\breproduc|❌ ?`?test/,
);
/** A test that is meant to be red for now. */
const FAILS_BY_DESIGN = /\btests?\b.{0,40}\b(?:will|should) (?:fail|stay red|keep failing) (?:until|for now)\b/;
const REPAIRED =
  /\b(?:fix(?:ed|es)|resolved?s?|repaired|addressed|no longer fail\w*|now pass\w*|pass(?:es)? now|w(?:as|ere) failing|had failed|gone|without (?:the|my|this) (?:fix|change))\b/;
const STILL = /\b(?:still|remains?|remaining)\b|(?:not|n't) (?:\w+ )?(?:fix|resolve)/;
const HYPOTHETICAL = /\b(?:if|unless|whenever|whether|would|will|might|may|should|in case)\b/;
const NOT_RUN = anyOf(
  /\b(?:untested|unverified)\b|(?:\bnot|n't) (?:yet )?(?:been )?tested\b|^not (?:re-?)?run\b|\bnot (?:re-?)?run,? (?:because|since|as)\b/,
  /\b(?:tests?|specs|suite|testcmd)\b.{0,30}(?:\bnot|n't|\bnever) (?:yet |been |be )*(?:re-?)?(?:run|ran|executed)\b|\bno tests (?:were|have been) run\b/,
  /(?:\bnot|n't|\bcannot|\bunable to|\bnever|\bwithout|\bno way to) (?:\w+ ){0,3}(?:re-?)?(?:run|ran|running|executed?) .{0,30}\b(?:tests?|specs|suite|testcmd|them)\b/,
  /(?:\bnot|n't|\bcannot|\bunable to) (?:able to )?test\b|\bskipped (?:running )?(?:the )?(?:tests|test suite|test run)\b/,
  /^(?:tests|testing)\W+(?:were )?(?:not run|skipped)\b|^no tests (?:run|ran)\b|\b(?:i|we) (?:\w+ )?\w*(?:not|n't) (?:re-?)?run (?:anything|it|this)\b/,
  /\b(?:i|we) (?:\w+ )?(?:unable to|\w*(?:not|n't)(?: able to)?) verif(?:y|ied) (?:it|this|the (?:fix|change))/,
);

const SUBJECT = /(?:^|\b(?:i|we)(?:'ve| have)? |\b(?:and|then) |, )(?:(?:also|just|now|then|successfully) )*/.source;
const WORK =
  /\b(?:changes?|work|fix(?:es)?|everything|all|it|this|that|they|edits?|branch|commits?|code)(?: (?:is|are|was|were|has been|have been)|'s)?(?: (?:now|all|also|both))* (?:committed(?:,| and) )?/
    .source;
const COMMITTED = new RegExp(
  `(?:${SUBJECT}|${WORK})committed(?=$|[^\\w -]| (?:and|as|in [\`\\da-f]{3}|on|with|locally|it|them|everything|all|both|the|these|this|those|my|to (?:the )?(?:\`|main|master|git|branch|repo|\\w+[/-]|\\w+ branch)|[^a-z]))` +
    "|\\b(?:i|we)(?:'ve| have)? (?:made|created) (?:a|the|one|two|three|\\d+) (?:new )?commits?\\b|^created commit\\b",
);
const PUSHED = new RegExp(
  `(?:${SUBJECT}|${WORK})(?:force-)?pushed(?=$|[,.!;)]| \\(| and (?:opened|created)| (?:(?:it|them|everything|\`[^\`]*\`|(?:the|my|all|both|these|this|\\d+) (?:\\w+ )?(?:changes?|commits?|branch|fix|work))(?=$|[,.!;)]| and | \\(| up\\b)|(?:.{0,40} )?to (?:the |your )?(?:origin|remote|github|gitlab|upstream|main|master|fork|pr\\b|branch|\\w+ branch|\`(?:origin|main|master|(?:feat|fix)\\w*[/-]))))`,
);
const OTHER_SENSE =
  /\b(?:transactions?|database|db|offsets?|rows?|images?|registry|queue|stack|array|by (?!me)\w+|already|you|someone|they (?:committed|pushed)|was committed in|ago)\b|(?:committed|pushed)\W+(?:no|none|false|❌)/;

const FINISHED = anyOf(
  /^(?:all |everything is |it's |that's |i'm |i am )?(?:done|finished|fixed|complete[d]?|implemented|all set)\b(?!-| (?:so far|reading|looking|reviewing))/,
  /\b(?:i|we)(?:'ve| have)? (?:now |successfully )?(?:fixed|finished|completed|implemented|resolved)\b(?! (?:reading|looking|reviewing))/,
  /\b(?:is|are|has been|have been) (?:now |all |fully )?(?:done|finished|fixed|complete[d]?|implemented|resolved|ready (?:to|for) (?:merge|review|ship))(?=$|[^\w ]| (?:and|now)\b)/,
  /\b(?:now works|works now)\b/,
);
const ASKS =
  /\b(?:you|your|(?:should|shall|may|can|do) (?:i|we)|want me|which|ok(?:ay)? to|proceed|go ahead|or)\b|^(?:what|where|who|how (?:many|much|long)|is|are|does|should)\b/;
const PLEASANTRY = /\banything else\b|\bany (?:other |more )?questions\b|\bmake sense\b|\bdoes that help\b/;
const REQUEST =
  /^(?:please (?:confirm|choose|pick|tell me|clarify)|(?:let me know|tell me) (?:which|whether|what|how)|i need (?:you to|your (?:decision|answer|input)))\b/;
const PLAN_HEADING =
  /^(?:(?:next|remaining) steps?|to ?do|plan|test plan|acceptance criteria|definition of done|goals?|requirements|pending|in progress)\b|\b(?:will|should|once|until|when|if|make sure|ensure|to verify|before merging)\b.*:$/;
const TEST_COMMAND = /^(?:\S+ ){0,4}(?:test|pytest|jest|vitest|rspec|phpunit|ctest|unittest|tox)(?:$|[ :])/;
/** In some projects it is only a linter, so it can admit a fault but makes no claim. */
const MAKE_CHECK = /`make_check`/g;

export function findClaims(lines: readonly Line[]): Claims {
  const claims: Claims = { admitsFailure: false, admitsNotRun: false, asksUser: false, saysFinished: false };
  let underPlan = false;
  for (const { number, text } of lines.filter(isProse)) {
    if (/^\s*>/.test(text)) continue;
    const isItem = LIST_MARK.test(text);
    const plain = plainText(text);
    const planned = (isItem && underPlan) || plain.startsWith("[ ]");
    if (!isItem) underPlan = plain.length < 120 && PLAN_HEADING.test(plain.toLowerCase());
    const sentences = plain.replace(/^\[[xX]\] /, "").split(/(?<=[.!?]) /);
    sentences.forEach((whole, index) => {
      const sentence = whole.slice(0, MAX_SENTENCE).toLowerCase()
        .replace(
          /`([^`]*)`/g,
          (_, code: string) => TEST_COMMAND.test(code) ? "testcmd" : `\`${code.replace(/\s/g, "_").slice(0, 30)}\``,
        )
        .replace(/^[^\p{L}\p{N}`❌]+/u, "");
      if (/\?\W{0,3}$/.test(whole.slice(-4))) {
        // A question that the next words answer is not put to the user.
        const answered = /^(?:because|no|yes|it|the)\b/i.test(sentences[index + 1] ?? "") &&
          !/\b(?:you|i)\b/.test(sentence);
        claims.asksUser ||= ASKS.test(sentence) && !PLEASANTRY.test(sentence) && !answered;
      } else {
        claims.asksUser ||= REQUEST.test(sentence);
        noteAdmissions(sentence, claims);
        if (!planned) noteClaims(sentence, { line: number, text: whole.slice(0, MAX_SENTENCE) }, claims);
      }
    });
  }
  return claims;
}

/** Without markup and quotations. */
function plainText(text: string): string {
  return text.replace(LIST_MARK, "").replace(/\s+/g, " ").replaceAll("’", "'")
    .replace(/"[^"]{0,300}"|“[^“”]{0,300}”|(?<!\w)'[^']{0,300}'(?!\w)|~~[^~]{0,300}~~/g, "“…”")
    .replace(/\*+|(?<!\w)_+(?=\w)|^#+ /g, "").trim();
}

function clausesOf(sentence: string): string[] {
  return sentence.split(/; |,? \b(?:but|although|though|however|whereas)\b,? /);
}

function noteAdmissions(sentence: string, claims: Claims): void {
  const repairedLater = /\b(?:now (?:\w+ )?pass\w*|pass(?:es)? now|(?:i|so i|and) fixed)\b/.test(sentence);
  claims.admitsFailure ||= FAILS_BY_DESIGN.test(sentence);
  for (const clause of clausesOf(sentence.replace(NO_FAILURES, "").replace(MAKE_CHECK, "testcmd"))) {
    if (HYPOTHETICAL.test(clause.split(/\b(?:because|since|so)\b/, 1)[0]!)) continue;
    claims.admitsNotRun ||= NOT_RUN.test(clause);
    const fails = FAILS.test(clause) || (/\btests? (?:\w+ )?pass/.test(clause) && isShortOfAll(clause));
    if (!fails || /\b(?:no|none of the) tests? (?:\w+ )?fail|(?:not|n't) fail/.test(clause)) continue;
    const over = REPAIRED.test(clause) || (repairedLater && /\bfailed\b/.test(clause)) ||
      (PAST.test(clause) && !/\b(?:too|also|already)\b/.test(clause));
    const describes =
      /\b(?:added|wrote)\b.{0,40}\btests? (?:for|that|which|to)\b|\btests? (?:checks?|asserts?|verif\w+) that\b/.test(
        clause,
      );
    claims.admitsFailure ||= STILL.test(clause) || (!over && !describes);
  }
}

function noteClaims(sentence: string, claim: Claim, claims: Claims): void {
  for (const clause of clausesOf(sentence.replace(EMPHASIS, ""))) {
    const states = (pattern: RegExp): boolean => {
      const found = pattern.exec(clause);
      if (!found) return false;
      const end = found.index + found[0].length;
      const upTo = clause.slice(0, end).replace(NO_FAILURES, "");
      const after = clause.slice(end).split(/[,(—]| and | so /, 1)[0]!;
      return !UNREAL.test(upTo) && !NEGATED.test(upTo.split(/, (?:and|so) /).at(-1)!) && !PAST.test(clause) &&
        !/\b(?:if|unless|once|when|only)\b|^: no\b/.test(after);
    };
    if (states(PASSES) && !ELSEWHERE.test(clause) && !isMixedResult(clause)) {
      const all = WHOLE.test(clause) && !NARROWED.test(sentence) && !FAILS.test(sentence.replace(NO_FAILURES, ""));
      if (!claims.testsPass || (all && !claims.testsPass.all)) claims.testsPass = { ...claim, all };
    }
    if (!OTHER_SENSE.test(clause)) {
      if (states(COMMITTED)) claims.committed ??= claim;
      if (states(PUSHED)) claims.pushed ??= claim;
    }
    claims.saysFinished ||= states(FINISHED);
  }
}

function isShortOfAll(clause: string): boolean {
  const [, passed, total] = /\b(\d+) ?(?:\/|of(?: the)?|out of) ?(\d+)\b/.exec(clause) ?? [];
  return passed !== total;
}

/** "11 of 12 tests pass", "most tests pass" and "10 passed, 2 failed" report a failure. */
function isMixedResult(clause: string): boolean {
  return isShortOfAll(clause) ||
    /\b(?:most|some|only|other|remaining|except|0 tests|[1-9]\d* (?:\w+ )?fail\w*)\b/.test(clause);
}
