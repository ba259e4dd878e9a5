import { plainText } from "../output/plain.ts";

/** What runners print when they found nothing to run. */
const NONE = new RegExp(
  [
    /\bno (?:tests?|specs?|test (?:files?|modules?|suites?|cases?)|examples) (?:were |was )?(?:found|ran|run|executed|to run|collected|available)\b/,
    /\[no test files\]|\bno test (?:is available|matches)\b|\bno matching test|\bthere are no tests\b|\btests are skipped\b/,
    /\bcollected 0 items\b|\b(?:ran|running|executed|found) 0 tests\b|^[#ℹ] (?:tests|pass) 0$|^1\.\.0\b/,
    /^ *0 (?:passing|examples|runs|tests|specs|scenarios)\b|\btests run: 0\b|\btotal tests: 0\b|\b0 passed\b|^ *0 pass$/,
    /:test\w* NO-SOURCE|\bresult: notests\b|\bno tasks were executed\b|\bnone of the selected packages has\b/,
    /^0 failures$|^\[INFO\] --- (?:maven-)?surefire|\bdid not match any test files\b/,
    /\bno projects matched\b|^make: nothing to be done for .(?:test|check).\.|^make: .(?:test|check). is up to date|\ball 0 tests passed/,
    /^(?:=+ )?\d+ (?:skipped|deselected)(?:, \d+ (?:skipped|deselected|warnings?))* in \d|^ *tests:? +\d+ skipped(?:, \d+ total| \(\d+\))$/,
  ].map(({ source }) => source).join("|"),
  "im",
);

/** What they print when at least one test ran. One target of several may well have none. */
const SOME = new RegExp(
  [
    /(?<![\w.])[1-9]\d* (?:passed|passing|pass|failed|failing|examples?|specs?|runs|tests? passed)\b/,
    /^ *(?:\d+ doctests?, )?[1-9]\d* (?:tests?|doctests?|scenarios?)\b|\b(?:ran|running|executed|with) [1-9]\d* tests?\b/,
    /^ok[ \t]+[^\s\d](?!.*\[no tests to run\])|^--- (?:PASS|FAIL)|^[#ℹ] pass [1-9]|^1\.\.[1-9]|^OK \([1-9]/,
    /\b(?:tests run|total tests|passed): +[1-9]|\btests passed.{0,40} out of [1-9]|\ball tests passed|^> Task \S*:test(?!Classes)\w*(?: UP-TO-DATE| FROM-CACHE)?$/,
  ].map(({ source }) => source).join("|"),
  "im",
);

export function foundSomeTests(output: string): boolean {
  return SOME.test(plainText(output));
}

/** Whether a run's output says that it ran no test at all. */
export function foundNoTests(output: string): boolean {
  const plain = plainText(output);
  // A passing test may have any words in its title.
  return NONE.test(plain.replace(/^[ \t]*(?:[✓✔√]|ok \d).*/gm, "")) && !SOME.test(plain);
}
