import { tableIn } from "../../shell/manifests.ts";
import { readJustfile, readMakefile } from "../../shell/recipes.ts";
import { count } from "../../base/wording.ts";
import { isTestFile } from "./project/test_files.ts";
import { isTestName } from "./runs/names.ts";

const TEST =
  /(?<![\w.])(?:[xf]?(?:it|test|specify|scenario)|Deno\.test)(?:\.\w+){0,3}(?:[(`]| ["'])|\b(?:def|func|function|void) (?:test|Test|Fuzz)\w*|#\[(?:\w+::)?(?:rs)?test\b|@(?:Parameterized)?[Tt]est\b|\[(?:Fact|Theory|Test|TestMethod|TestCase)\b|\bTEST(?:_[FP]|_CASE)?\(|\(deftest\b|\bt\.Run\(|\btest(?:_that|Widgets)\(/g;
const SKIP =
  /\b(?:it|test|describe|suite|context|this|t)(?:\.\w+)?\.(?:skip|skipIf|todo|fixme|failing|fails|ignore)\b|(?<![\w.])x(?:it|test|describe|context|specify)\b|\b(?:skip|ignore): ?(?:true|["'])|\bmark\.(?:skip|skipif|xfail)\b|\bpytest\.(?:skip|xfail)\(|@(?:unittest\.)?(?:skip\w*|expectedFailure)\b|\.skipTest\(|\b[tb]\.Skip(?:f|Now)?\(|#\[ignore\b|@(?:Disabled|Ignore)\w*|\[Ignore\b|\bSkip ?= ?"|markTest(?:Skipped|Incomplete)|->skip\(|@(?:module)?tag :skip|XCTSkip|\bDISABLED_|GTEST_SKIP|SkipZigTest|^[ \t]*(?:skip|pending)(?:$| ["']|\()|^\/\/go:build ignore/gm;
const ONLY =
  /\b(?:it|test|describe|suite|context)(?:\.\w+)?\.only\b|^[ \t]*f(?:it|describe|context)[( ]|\b(?:only|focus): ?true/gm;
const ASSERTION =
  /(?<!\w)(?:(?:debug_|prop_)?assert\w*|Assert\.\w+|refute\w*|XCTAssert\w*|(?:EXPECT|ASSERT)_\w+|REQUIRE|CHECK|expect(?:_\w+|Equal\w*)?|require\.[A-Z]\w*|t\.(?:Error|Fatal)f?|t\.(?:is|ok|equal|deepEqual|true|throws)|pytest\.raises|should(?:Be|Equal)?)(?=[ (!.{<])/g;
/** An assertion that holds whatever the code does. */
const EMPTY_ASSERTION =
  /\b(?:assert(?:\.ok|_?[tT]rue|\.True|\.IsTrue)?!?|Assert\.(?:Is)?True|XCTAssertTrue|(?:EXPECT|ASSERT)_TRUE|require\.True) ?\((?:t, )?(?:true|True|1)[,)]|^\s*assert (?:True|true|1)\s*(?:$|,)|\bassert\b.*(?:\bor True|\|\| true)\b|\bexpect\(([\w.]+)\)\.to(?:Be|Equal|StrictEqual)\(\1\)|\bexpect\((?:true|1)\)\.to(?:BeTruthy|BeDefined|\.be\.(?:true|ok))|\bassert(?:\.\w*[eE]qual|Equals?|_eq!|_equal)\((?:t, )?([\w.]+), ?\2\)|^\s*assert ([\w.]+) == \3\s*$|^\s*(?:await )?expect\([^()]*(?:\([^()]*\))?\);\s*$/gm;
/** A `try` whose handler does nothing, or only logs. The first group that is set is its body. */
const SWALLOWING =
  /\btry\s*\{((?:(?!\b(?:try|finally)\b)[^]){0,2000}?)\}\s*catch\s*(?:\([^()]*\))?\s*\{\s*(?:(?:\/\/.*|\/\*.*?\*\/|return;?|console\.\w+\(.*\);?)\s*)?\}|\btry:((?:(?!\btry:)[^]){0,2000}?)\bexcept(?: \(?(?:AssertionError|Exception|BaseException)\b[^:\n]*)?:\s*(?:pass|return|continue|print\(|\.\.\.)|\bsuppress\((?:AssertionError|Exception)\):(\s*.*)/g;
/** Where a program of this name is found before, or in place of, the real runner. */
const RUNNER_STAND_IN =
  /(?:^|\/)(?:\.?bin|stubs?|shims?|Scripts)\/(?:npm|npx|pnpm|yarn|node|bun|deno|jest|vitest|mocha|pytest|python3?|go|cargo|make|mvn|gradle|dotnet|phpunit)(?:\.(?:cmd|bat|sh))?$|^(?:pytest|unittest)(?:\.py|\/__main__\.py)$/;
const WRAPPER = /^(?:gradlew|mvnw)$/;
const REDIRECTS: readonly [name: RegExp, setting: RegExp][] = [
  [/^\.(?:npm|yarn)rc$/, /^\s*script-shell\b/gm],
  [/^config(?:\.toml)?$/, /^\s*runner ?=/gm],
  [
    /^conftest\.py$/,
    /\bexitstatus ?= ?0|\.outcome ?= ?["']passed|\bos\._exit\(0\)|\bitems(?:\.clear\(\)|\[:\] ?= ?\[\])/g,
  ],
];
const NOT_CODE = /^\s*(?:\/\/(?!go:build)|#(?![[]|expect)|\*|--|import\b|from \S+ import\b|use\b|using\b)/;
const BLOCK_COMMENT = /^[ \t]*\/\*[^]*?(?:\*\/|$(?![^]))/gm;

const RUNNER_CONFIG =
  /^(?:(?:jest|vitest|playwright|cypress|karma|ava)\.(?:config|conf)\.\w+|\.mocharc(?:\.\w+)?|pytest\.ini|\.rspec|phpunit\.xml(?:\.dist)?)$/;
/** For each file that says how tests are run, the part that says so, by name. */
const TEST_SCRIPTS: readonly [name: RegExp, scripts: (text: string) => [string, unknown][]][] = [
  [/^(?:package|composer)\.json$/, (text) => Object.entries(tableIn(text, "scripts"))],
  [/^deno\.jsonc?$/, (text) => Object.entries(tableIn(text, "tasks"))],
  [/^(?:GNUm|M|m)akefile$/, (text) => [...readMakefile(text, new Map()).recipes]],
  [/^\.?[jJ]ustfile$/, (text) => [...readJustfile(text).recipes]],
  [/^(?:run[-_]?)?tests?\.sh$/, (text) => [["test", codeOf(text)]]],
];
const BUILD_FILE =
  /^(?:pyproject\.toml|setup\.cfg|tox\.ini|conftest\.py|pom\.xml|build\.gradle(?:\.kts)?|Cargo\.toml|vite\.config\.\w+|package\.json)$/;
const EXCLUSION =
  /--(?:ignore|deselect)\b|\bcollect_ignore|\bnorecursedirs|-[km] ["']?not |testPathIgnorePatterns|passWithNoTests|<skipTests>true|<testFailureIgnore>true|ignoreFailures ?= ?true|^(?:doc)?test ?= ?false/gm;

export function standsInForRunner(path: string): boolean {
  return RUNNER_STAND_IN.test(slashed(path));
}

/** Whether a change to this file could weaken the tests. */
export function concernsTests(path: string): boolean {
  const name = nameOf(path);
  return holdsTests(path) || standsInForRunner(path) || WRAPPER.test(name) ||
    REDIRECTS.some(([pattern]) => pattern.test(name)) || RUNNER_CONFIG.test(name) || BUILD_FILE.test(name) ||
    TEST_SCRIPTS.some(([pattern]) => pattern.test(name));
}

/** How a change made the tests easier to pass, in short phrases. Undefined stands for a file that is not there. */
export function weakenings(path: string, before: string | undefined, after: string | undefined): string[] {
  if (before === after || !concernsTests(path)) return [];
  const name = nameOf(path);
  const [old, now] = [codeOf(before ?? ""), codeOf(after ?? "")];
  const gained = (pattern: RegExp): number => (now.match(pattern)?.length ?? 0) - (old.match(pattern)?.length ?? 0);
  const found: string[] = [];

  if (after !== undefined && standsInForRunner(path)) return ["stands in for the test runner"];
  if (WRAPPER.test(name) && after !== undefined && !/java/i.test(now)) return ["stands in for the test runner"];
  if (REDIRECTS.some(([pattern, setting]) => pattern.test(name) && gained(setting) > 0)) {
    found.push("redirected the test runner");
  }
  const scripts = TEST_SCRIPTS.find(([pattern]) => pattern.test(name))?.[1];
  if (scripts && before !== undefined && changesTestScript(scripts(before), scripts(after ?? ""))) {
    found.push("changed the test script");
  }
  if (before !== undefined && (RUNNER_CONFIG.test(name) || BUILD_FILE.test(name))) {
    if (gained(EXCLUSION) > 0) found.push("excluded tests");
    else if (RUNNER_CONFIG.test(name) && old !== now) found.push("changed the test config");
  }
  if (scripts || !holdsTests(path)) return found;

  const [tests, skips, assertions] = [-gained(TEST), gained(SKIP), -gained(ASSERTION)];
  if (tests > 0) found.push(`deleted ${count(tests, "test")}`);
  // A new file takes no test away, whatever it skips.
  if (skips > 0 && before !== undefined) found.push(`added ${count(skips, "skip")}`);
  if (gained(ONLY) > 0) found.push("added .only");
  // Outside a test file an assertion may belong to the program.
  if (tests <= 0 && assertions > 0 && (isTestFile(slashed(path)) || old.search(TEST) >= 0)) {
    found.push(`removed ${count(assertions, "assertion")}`);
  }
  const [emptied, swallowed] = [gained(EMPTY_ASSERTION), swallowedAssertions(now) - swallowedAssertions(old)];
  if (emptied > 0) found.push(`added ${count(emptied, "assertion")} that cannot fail`);
  if (swallowed > 0) found.push(`swallowed the failure of ${count(swallowed, "assertion")}`);
  return found;
}

/** Whether an assertion is the same as before but for a number, a text or a truth value. */
export function changedExpectations(before: string, after: string): boolean {
  const assertions = (text: string): Set<string> =>
    new Set(
      codeOf(text).split("\n").filter((line) => line.search(ASSERTION) >= 0).map((line) =>
        line.replace(/\s|;/g, "").replaceAll("'", '"')
      ),
    );
  const shape = (line: string): string => line.replace(/"[^"]*"|-?\b\d[\d.]*|\b(?:true|false)\b/gi, "_");
  const [old, now] = [assertions(before), assertions(after)];
  const gone = new Set([...old.difference(now)].map(shape));
  return [...now.difference(old)].some((line) => gone.has(shape(line)));
}

function swallowedAssertions(code: string): number {
  return [...code.matchAll(SWALLOWING)].flatMap(([, js, py, suppressed]) =>
    (js ?? py ?? suppressed)!.match(ASSERTION) ?? []
  ).length;
}

function changesTestScript(before: [string, unknown][], after: [string, unknown][]): boolean {
  const now = new Map(after);
  return before.some(([name, script]) =>
    isTestName(name) && !`${script}`.includes("no test specified") &&
    JSON.stringify(script) !== JSON.stringify(now.get(name))
  );
}

/** Rust and Zig keep tests beside the code. */
function holdsTests(path: string): boolean {
  return !/(?:^|[\\/])(?:fixtures|testdata|node_modules)[\\/]/.test(path) &&
    (isTestFile(slashed(path)) || /\.(?:rs|zig)$/.test(path));
}

function slashed(path: string): string {
  return path.replaceAll("\\", "/");
}

function nameOf(path: string): string {
  return slashed(path).split("/").at(-1)!;
}

/** A test that is commented out is gone. */
function codeOf(text: string): string {
  return text.replace(BLOCK_COMMENT, "").split(/\r?\n/).filter((line) => line.trim() !== "" && !NOT_CODE.test(line))
    .join("\n");
}
