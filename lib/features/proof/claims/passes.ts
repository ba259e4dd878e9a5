// "The tests pass", in its many forms.
import { mentionsFailure } from "./admissions.ts";
import { anyOf, clausesStating, isShortOfAll, RUNNERS } from "./grammar.ts";

const TESTS =
  `\\b(?:tests?(?: cases)?|specs|suites?|testcmd|testname|${RUNNERS}(?: cases| examples)?|\\d+ (?:cases|examples))`;
const NARROWING =
  /(?: \([^()]{0,40}\)| (?:in|under|for) (?:`[^`]*`|testname)|, testcmd,| (?:that )?i (?:added|wrote|touched)| and the (?:\w+ ){1,2}ones)?/
    .source;
const AND_CHECKS =
  /(?:(?:,? (?:and |\+ )?|\/)(?:the )?(?:lint\w*|build\w*|type[ -]?check\w*|checks|vet|\w*fmt|format\w*|`[^`]*`|testcmd)(?: \([^()]{0,30}\))?){0,6}/
    .source;
const HELPING =
  /(?:'s)?(?: (?:all|now|still|also|both|are|is|have|has|do|continues? to|ran and|run and|compiles? and|(?:added|updated|written|fixed) and|back to|came back|fully|verified|currently|remains?|stays?|which))*/
    .source;
/** What may follow "pass" when nothing is being passed. */
const NO_OBJECT =
  /(?=$|[^\w -]| (?:[^\w`“]|\d+\/|\d+ tests|clean\b|end\b|now|again|locally|\w+ly\b|un(?:modified|changed)|headless|with|without|after|(?:on|in)(?! (?:an? |the )(?:fake|mock|stub|dummy|\w+ (?:\w+ )?(?:to|as)\b))|from a (?:clean|fresh)|under|for|and|as|too|across|at|except|apart|here|fine|via|using|including))/
    .source;
/** It tells of a run, whose result may then be given with no word for tests. */
const A_RUN =
  `(?:\\b(?:ran|reran|re-ran|running|verified|tested|checked)\\b.{0,50}${TESTS}\\b|^testcmd\\b|\\b\\d+ (?:\\w+ )?tests\\b|\\btest run:)`;
const ALL_PASSED =
  /\b(?:they|it|all(?: \d+)?(?: cases| examples)?|both|everything|every \w+|which|\d+|tests)(?:'re|'s| all| are| is| came back| reports)* (?:pass(?:es|ed|ing)?|green|ok|succeeded)(?=$|[^\w -]| (?:in|on|with|now|again|and|after|locally|\()\b)/
    .source;
const NONE_FAILED =
  /\b(?:came|comes) back (?:clean|green)\b|\b(?:no|0|zero) (?:test )?failures\b|\bfailures: 0\b|\b100% tests passed\b/
    .source;

const PASSES = anyOf(
  new RegExp(`${TESTS}${NARROWING}${AND_CHECKS}${HELPING} (?:pass(?:es|ed|ing)?|green|succeed(?:s|ed)?)${NO_OBJECT}`),
  new RegExp(`${A_RUN}.{0,50}(?:${ALL_PASSED}|${NONE_FAILED})`),
  /\b(?:tests?|specs|suite|testcmd)(?: results?| run| status)? ?(?::|→|->|—|–|-|\||\() ?(?:✅ ?)?(?:all )?(?:\d+(?: ?\/ ?\d+)? )?(?:tests )?(?:pass(?:es|ed|ing)?|green|ok)\b(?! ?\| ?fail)/,
  /\b(?:tests|specs|suite|testcmd)(?::| \|)? ?(?:✅|✓|✔)(?! ?(?:done|added|written|updated|complete))/,
  /\b(?:passes|passed) (?:all (?:of )?(?:the )?|the (?:full |whole |entire ))(?:\d+ )?(?:tests|(?:test )?suite)(?! to\b)/,
  /\b(?:tests|test run|suite|testcmd) (?:(?:all|now|still) )*(?:(?:ran|runs?|completed?|finished) (?:successfully|clean(?:ly)?\b(?![ -]?up))|(?:is|are) (?:all |both )?clean(?=$|[^\w ])|exit(?:s|ed) (?:with )?(?:code )?0\b)/,
  /^(?:pytest|jest|vitest|rspec|test suites): ?\d+ passed\b|^\d+ ?\/ ?\d+ (?:passing|passed|green)\W*$|^no (?:test failures|failing tests)(?:\W*$|:)/,
  /^(?:all green|green across the board)\b.{0,30}\b(?:tests|specs|testcmd)\b/,
  /\btests\b.{0,30}\b(?:confirmed|verified)(?: that)? they(?: all)? pass\W*$|^everything passes: \d+ tests\b/,
  new RegExp(`^${RUNNERS} (?:reports|shows) \\d+ pass(?:ing|ed)\\b`),
  /(?:^|[:(|—–-] ?|, )(?:all )?\d[\d,]*(?: ?\/ ?\d[\d,]*)?(?: tests)? pass(?:ed|ing)?(?:, | \/ | and )(?:\d+ skip\w*, )?0 fail/,
  new RegExp(
    `${TESTS}\\b[^.;]{0,30}(?:[:(|—–→]| -|,) ?(?:✅ ?)?(?:all ?\\d*(?: packages| suites)?|\\d[\\d,]*(?: ?/ ?\\d[\\d,]*)?)(?: tests)? ?(?:pass(?:ed|ing)?|green)${NO_OBJECT}`,
  ),
  // "The hooks passed (lint, 40 tests)"
  /\b(?:passed|passing|green|(?:checks|hooks|everything) pass(?:es)?)(?: all checks| locally)?(?: with |: | \(| — )(?:[\w -]{1,20}, ){0,5}(?:and )?(?:(?:all )?\d[\d,/]* (?:\w+ )?tests\b|testcmd|(?:\w+ ){0,2}tests?(?=[,)]| and|\W*$))/,
  /\([\w ,+-]{0,40}\btests?\b[\w ,+-]{0,40}\)(?: all)? pass(?:ed)?\W*$|^passed:? testcmd/,
  /(?:\band|,) tests?(?::\w+)?(?: all)? pass\W*$|\b(?:tasks|checks|hooks|steps) pass(?:ed)? — .{0,40}\btests?\b/,
  /^(?:all|both|everything) pass(?:es|ed)? (?:with|under|via) testcmd|\btests: [\w +]{1,40} all pass(?:ing|ed)?\W*$/,
  /^(?:verified|validated) (?:with|via|using) testcmd|^all pass .{0,80}\btestcmd|(?:,|\band) pass(?:es)? (?:the |all )?tests(?=$|[,.]| and)/,
  /^everything in `(?:tests?|specs?)\b[^`]*` (?:now )?passes\b/,
);
/** These are about tests only after a sentence that tells of a run. */
const BARE_PASS =
  /^(?:all green|(?:everything|they|all(?: \d+)?(?: of them)?|both)(?:'s|'re| is| are| all| now| still)* (?:pass(?:es|ed|ing)?|green))(?: now| again| locally)?\W*$/;
const TOLD_OF_RUN = new RegExp(A_RUN);

export const ELSEWHERE =
  /\b(?:(?:in|on) (?:the )?(?:ci|main|master|github|staging|your|their)|^ci|ci (?:is|shows|run|tests|reports)|upstream|github actions|circleci|jenkins|buildkite|pipeline|your (?:run|machine)|you (?:ran|reported))\b/;
const MIXED = /\b(?:most|some|only|other|remaining|except|0 tests(?! failed)|[1-9]\d* (?:\w+ )?fail\w*)\b/;
const WHOLE_SUITE = /\b(?:full|whole|entire|complete) (?:test )?suite\b/;
const COUNT =
  /(?<![\w.#/-])(\d[\d,]*)(?: (?:unit |total |integration )?(?:tests|specs)\b(?! (?:files?|suites?))| pass(?:ed|ing)?\b)|(?<![\w.#/-])(\d[\d,]*) ?\/ ?\2 (?:tests|pass)/;
const WHOLE =
  /\ball (?:of )?(?:the )?(?:\d[\d,]* )?(?:tests|specs)\b|\bevery test\b|\b(?:full|whole|entire|complete) (?:test )?suite\b|^(?:the )?(?:test suite|tests (?:are )?all)\b|\btests: all\b/;
const NARROWED =
  /\b(?:except|apart from|other than|besides|only|(?:tests|specs|pass|passed) (?:in|for|under|of|that|i) (?!\d)|(?:new|added|related|relevant|affected|remaining|other) tests)/;

/** How much of the suite `sentence` says passes, if any. */
export function passClaimed(sentence: string, before: string): "all" | "some" | undefined {
  if (/^everything is green\.?$/.test(sentence) && !ELSEWHERE.test(before) && !/\b(?:ci|pr|checks)\b/.test(before)) {
    return "all";
  }
  if (BARE_PASS.test(sentence)) return clausesStating(TOLD_OF_RUN, before).some(isOwnFullPass) ? "some" : undefined;
  const clauses = clausesStating(PASSES, sentence.replace(/(?<=testcmd); (?=all |both |it )/, ", ")).filter(
    isOwnFullPass,
  );
  if (clauses.length === 0) return undefined;
  const isWhole = clauses.some((clause) => WHOLE.test(clause)) && !NARROWED.test(sentence);
  return isWhole && !mentionsFailure(sentence) ? "all" : "some";
}

/** How many tests a sentence that claims a pass gives. */
export function countClaimed(sentence: string): number | undefined {
  const [, alone, ofAll] = COUNT.exec(sentence) ?? [];
  return numbersIn(alone ?? ofAll ?? "")[0];
}

export function numbersIn(text: string): number[] {
  return (text.match(/\d+(?:,\d{3})*/g) ?? []).map((number) => Number(number.replaceAll(",", "")));
}

export function isWholeSuiteNamed(sentence: string): boolean {
  return WHOLE_SUITE.test(sentence);
}

/** "11 of 12 tests pass", "most tests pass" and "10 passed, 2 failed" report a failure. */
function isOwnFullPass(clause: string): boolean {
  // An aside about one older failure leaves the rest claimed.
  const main = clause.replace(/(?<=\bpass(?:es|ed)?) \((?:the )?(?:only|other|except)\b.*/, "");
  return !ELSEWHERE.test(main) && !isShortOfAll(main) && !MIXED.test(main);
}
