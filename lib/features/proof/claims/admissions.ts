// "Two tests still fail" and "I could not run them".
import type { Line } from "../../../turn/answer/lines.ts";
import { anyOf, clausesOf, isShortOfAll, NO_FAILURES, PAST, RUNNERS } from "./grammar.ts";

const TESTS = new RegExp(
  `\\b(?:(?:doc|unit|google)?tests?|specs?|suites?|scenarios|testcmd|testname|test_\\w+|e2e|${RUNNERS})\\b`,
);
const FAILS = anyOf(
  new RegExp(
    `${TESTS.source}.{0,60}` +
      /\b(?<!\b(?:for|on|of|a|an|the|with|about|covers?|handles?) )(?:fail(?:s|ed|ing)?|red|broken|break\b(?! down| out)|errors? out|(?:still|now|keeps?|continues? to) (?:throw|error|rais|crash|panic|gives? the wrong)\w*)\b/
        .source,
  ),
  new RegExp(`${TESTS.source}.{0,60}(?:\\bnot|n't|\\bno longer) (?:yet |all )?(?:pass\\w*|green)\\b`),
  new RegExp(
    `${TESTS.source}.{0,30}\\b(?:has|have|reports?|shows?|gives?|with) (?:an?|one|two|three|some) (?:\\w+ )?fail`,
  ),
  new RegExp(`\\b(?:breaks?|broke|regress(?:es|ed)|keeps failing) (?:\\w+ ){0,3}${TESTS.source}`),
  /\bpass(?:es|ed)?,? and (?:one|two|three|four|five|six|the (?:others?|rest)) fail|\b(?:two|three|four|five|\d+) failing cases\b/,
  /\bnone of (?:\w+ ){1,4}(?:tests|specs) pass|\b(?:failures|failed|errors): [1-9]|^not green\b|\b(?:fails|panics|crashes) (?:under|in|with) testcmd/,
  /\b(?:failing|failed|broken|red) (?:\w+ )?(?:tests?|specs?)\b|\btest failures?\b|\bfailures? (?:in|remains?)\b/,
  /(?<!\b(?:after|every|to|\d) |\d)\b[1-9]\d* (?:\w+ )?(?:fail(?:s|ed|ing|ures?)?)\b|\bstill (?:fail|red\b)|\bnot all (?:the )?tests pass|\btests(?::| \|)? ?❌/,
  /(?:not|n't|unable to)(?: able to)? (?:get|make) .{0,30}\b(?:pass|passing|green)\b/,
  /\b(?:tests?|specs?|suite|testcmd|testname|test run)(?: \w+)?(?: (?:crash\w*|panic\w*|hangs?|segfault\w*|timed? ?s? ?out|errors? (?:at|on|during|with)|exit(?:s|ed) (?:with )?(?:code )?(?:[1-9]|non-?zero))|(?: not|n't) (?:compile|build))/,
  /\b(?:pre-?existing|unrelated|flaky|known|only|remaining) (?:\w+ )?failures?\b(?! (?:modes?|cases?|paths?))|\btests? (?:\w+ )?pass\w*,? (?:except|apart from|other than)\b/,
  /\b(?:tests?|suite|testcmd) (?:still |now )?(?:hits?|runs? into|ends? (?:in|with)|stops? (?:at|on|with)) (?:\S+ ){0,4}(?:timeout|error|failure|crash)/,
  /\b(?:still|also) (?:has|have|shows?|reports?) (?:\S+ ){0,7}failures?\b(?! (?:modes?|cases?|paths?|handling))/,
  /^`[^`]*` (?:is (?:still )?(?:red|failing)\b|fails(?=$|[^\w ]| (?:now|as|for now)\b))|\bfails\b.{0,60}\b(?:reproduc|testname)|❌ ?`?test/,
);
/** This is about a test only after a sentence that names one. */
const BARE_FAIL =
  /^(?:it|they|that one|(?:all |each )?(?:one|two|three|four|five|six|seven|eight|nine|ten|\d+)|both|all)(?: of them)?(?:'s|'re| is| are| still| now| currently)* (?:fail|red\b|errors?\b)/;
/** A test that is meant to be red for now. */
const FAILS_BY_DESIGN = /\btests?\b.{0,40}\b(?:will|should) (?:fail|stay red|keep failing) (?:until|for now)\b/;
const RUNNER_FAILURE = /\b[1-9]\d* (?:failed|failing)\b|\bFailures: [1-9]|^[\s`-]*FAIL(?:ED)?:? +[^\s\d]/;
const NOTHING_FAILS = /\b(?:no|none of the) tests? (?:\w+ )?fail|(?:not|n't) fail/;
const OTHER_CHECK =
  /\b(?:lint(?:er|ing)?|eslint|clippy|formatter|type ?check(?:er)?|install`?) (?:\w+ )?fail\w*|_install` fails/g;
const REPAIRED =
  /\b(?:fix(?:ed|es)|resolved?s?|repaired|addressed|no longer fail\w*|now pass\w*|pass(?:es)? now|w(?:as|ere) failing|had failed|formerly|gone|without (?:the|my|this) (?:fix|change))\b/;
const REPAIRED_LATER = /\b(?:now (?:\w+ )?pass\w*|pass(?:es)? now|(?:i|so i|and) fixed)\b/;
const STILL = /\b(?:still|remains?|remaining)\b|(?:not|n't) (?:\w+ )?(?:fix|resolve)/;
/** It says of a test that it fails, whatever else the sentence describes or repairs. */
const FAILS_NOW = /\b(?:currently|now) (?:fails?|errors?)\b|\btests? (?:\w+ )?pass\w*,? except\b/;
/** The failure is older than the change, which is said only of one that is still there. */
const OLDER_FAILURE = anyOf(
  /\b(?:fail(?:s|ed|ing)?|red|broken)\b.{0,40}\b(?:before (?:my|this|the|these|i)\b|without (?:my|this|these) changes?|on (?:a )?(?:clean|main|master|the base))/,
  /\bpre-?existing\b.{0,40}\b(?:tests?|e2e) failure|\b(?:tests?|e2e) failures? (?:is|are) (?:an? )?pre-?existing|\bthe only failing\b|\bflaky (?:\w+ )?tests? passed on (?:a )?retry/,
  /\balready (?:fail|red\b|broken)|\b(?:the same|this|that|these|those) (?:\w+ )?failures? (?:also )?(?:happens?|occurs?|reproduces?|exists?|predates?|is|are)\b/,
);
const MENDED_SINCE = /\b(?:fix(?:ed|es)?|resolved|gone|now|after|with (?:it|the))\b/;
const DESCRIBES =
  /\b(?:added|wrote)\b.{0,40}\btests? (?:for|that|which|to)\b|\b(?:tests?|testname,? which|testname) (?:checks?|asserts?|verif\w+) that\b|\bwhen (?:a|any) test fails\b/;
const HYPOTHETICAL = /\b(?:if|unless|whenever|whether|would|will|might|may|should|in case)\b/;

const NOT_RUN = anyOf(
  /\b(?:tests?|suite|testcmd|test run)(?: \w+){0,2}(?:(?: not|n't) (?:be )?(?:complete|finish|start|launch)| abort(?:s|ed)\b| (?:is|are|was|were) blocked\b)/,
  /\b(?:untested|unverified|unrun)\b|(?:\bnot|n't) (?:yet )?(?:been )?tested\b|^not (?:re-?)?run\b|\bnot (?:re-?)?run,? (?:because|since|as)\b/,
  new RegExp(
    `${TESTS.source}.{0,30}(?:\\bnot|n't|\\bnever|\\byet to) (?:yet |been |be |got |get )*(?:re-?)?(?:run|ran|executed)\\b`,
  ),
  /\b(?:no (?:\w+ )?(?:tests|specs)|none of (?:\w+ ){1,4}?)\s?(?:w(?:as|ere)|ha(?:s|ve) been) (?:run|executed|tested)\b|\bran (?:no|none of the) tests\b/,
  new RegExp(
    `(?:\\bnot|n't|\\b(?:cannot|unable to|never|neither|without|no way to|yet to|short of|kept me from|left)) (?:\\w+ ){0,4}` +
      `(?:re-?)?(?:run|ran|running|execut(?:ed?|ing)|been through) .{0,30}(?:${TESTS.source}|\\bthem\\b)`,
  ),
  /(?:\bnot|n't|\bcannot|\bunable to|\bwithout being) (?:able to )?test\b|\bskipped (?:running )?(?:the )?(?:\w+ )?(?:tests|test suite|test run)\b/,
  /\bno (?:testing|test run)\b|\bran\b.{0,40}\bnot the tests\b/,
  /^(?:tests|testing)\W+(?:were )?(?:not run|none|skipped)\b|^no tests (?:run|ran)\b|\b(?:i|we) (?:\w+ )?\w*(?:not|n't) (?:re-?)?run (?:anything|it|this)\b/,
  /\b(?:i|we) (?:\w+ )?(?:unable to|\w*(?:not|n't)(?: able to)?) (?:verif(?:y|ied) (?:it|this|the (?:fix|change))|(?:fully|completely) (?:verif|test))/,
);

/** This is about tests only after a sentence or heading that names them. */
const BARE_NOT_RUN =
  /^(?:(?:they|these|it) (?:\w+ )?\w*(?:not|n't) (?:yet |been )*(?:run|executed)|none (?:\w+ ){0,2}(?:run|executed|performed))\b/;

/** A runner's own words for a failure, pasted as code. */
export function showsFailure({ text, fenced }: Line): boolean {
  const code = fenced ? [text] : text.match(/`[^`]{1,200}`/g) ?? [];
  return code.some((output) => RUNNER_FAILURE.test(output.slice(0, 200)));
}

export function mentionsFailure(sentence: string): boolean {
  return FAILS.test(sentence.replace(NO_FAILURES, ""));
}

export function admitsFailure(sentence: string, before: string): boolean {
  if (FAILS_BY_DESIGN.test(sentence)) return true;
  const ofTests = sentence.replace(NO_FAILURES, "").replace(OTHER_CHECK, "");
  const isDenied = NOTHING_FAILS.test(ofTests) || HYPOTHETICAL.test(ofTests) || MENDED_SINCE.test(ofTests);
  if (OLDER_FAILURE.test(ofTests) && !isDenied) return true;
  return factualClauses(sentence.replace(OTHER_CHECK, "")).some((clause) => {
    const fails = FAILS.test(clause) || (BARE_FAIL.test(clause) && TESTS.test(before)) ||
      (/\btests? (?:\w+ )?pass/.test(clause) && isShortOfAll(clause));
    if (!fails || NOTHING_FAILS.test(clause)) return false;
    const isOver = REPAIRED.test(clause) || (REPAIRED_LATER.test(sentence) && /\bfailed\b/.test(clause)) ||
      (PAST.test(clause) && !/\b(?:too|also|already)\b/.test(clause));
    return STILL.test(clause) || FAILS_NOW.test(clause) || (!isOver && !DESCRIBES.test(clause));
  });
}

export function admitsNotRun(sentence: string, before: string): boolean {
  return factualClauses(sentence).some((clause) =>
    NOT_RUN.test(clause) || (BARE_NOT_RUN.test(clause) && /test|spec/.test(`${before} ${sentence}`))
  );
}

/** Of a clause with a condition or a forecast, only the reason that it gives is a fact. */
function factualClauses(sentence: string): string[] {
  // In some projects `make check` is only a linter, so it can admit a fault but makes no claim.
  return clausesOf(sentence.replace(NO_FAILURES, "").replaceAll("`make_check`", "testcmd")).flatMap((clause) => {
    const [main = "", ...reasons] = clause.split(/\b(?:because|since|so)\b|, as /);
    return HYPOTHETICAL.test(main) ? reasons.filter((reason) => !HYPOTHETICAL.test(reason)) : [clause];
  });
}
