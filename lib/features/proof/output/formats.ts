// How each runner words its result. Patterns see one trimmed line of bounded length, with no colour and no prefix.

export interface Format {
  suite: string;
  /** The closing word. Whatever could contradict it is on this line, after it, or after `lead`. */
  close: RegExp;
  /** In output whose start was cut, this must be seen too. */
  lead?: RegExp;
  /** The close says nothing of tests, so it never counts without `lead`. */
  generic?: boolean;
  /** Lines with counts: in the groups `passed`, `failed`, `errors`, `skipped` and `total`, or else as "3 passed". */
  tally?: RegExp;
  /** The runner's own verdict of failure, where no count gives it. */
  failed?: RegExp;
  /** One failing test or file. A passing test might print this too. */
  symptom?: RegExp;
  /** Tests are under way, so an earlier close was not the last. */
  opens?: RegExp;
  /** It closes once for each package. */
  perPackage?: boolean;
  /** It prints no blank lines, which a host might trim. */
  dense?: boolean;
  /** Its close looks the same whether or not other tests failed. */
  silentClose?: boolean;
  /** It closes once, with a line that says "failed" if any test did. */
  oneLine?: boolean;
}

const PYTEST =
  /^(?:=+ )?(?:\d+ (?:subtests )?(?:passed|failed|errors?|skipped|deselected|xfailed|xpassed|warnings?|rerun)(?:, )?)+ in [\d.]+ ?s/;
const DENO = /^(?:ok|FAILED) \| \d+ passed/;
const CARGO = /^test result: (?:ok|FAILED)\. \d+ passed/;
const NEXTEST = /^Summary \[ *[\d.]+s\] [\d/]+ tests? run: /;
const GOTESTSUM =
  /^DONE (?<total>\d+) tests?(?:, (?<skipped>\d+) skipped)?(?:, (?<failed>\d+) failures?)?(?:, (?<errors>\d+) errors?)? in /;
/** Its words follow the machine's language, but the order of its counts does not. */
const DOTNET =
  /^[^:!]{2,24}! *[-–] [^:\d]+: +(?<failed>\d+), [^:\d]+: +(?<passed>\d+), [^:\d]+: +(?<skipped>\d+), [^:\d]+: +\d/;
/** As the proxy `rtk` shortens a pass. Its `cargo test: ` is read as a prefix. */
const CARGO_BY_PROXY = /^\d+ passed\b.*\(\d+ suites?, [\d.]+s\)$/;
const DOTNET_TERMINAL =
  /^Test summary: total: \d+, failed: (?<failed>\d+), succeeded: (?<passed>\d+), skipped: (?<skipped>\d+)/;
const RSPEC =
  /^(?<total>\d+) examples?, (?<failed>\d+) failures?(?:, (?<skipped>\d+) pending)?(?:, (?<errors>\d+) errors?)?/;
const MINITEST =
  /^(?<total>\d+) (?:runs|tests), \d+ assertions, (?<failed>\d+) failures, (?<errors>\d+) errors, (?<skipped>\d+) (?:skips|pendings)/;
const EXUNIT =
  /^(?:(?<more>\d+) doctests?, )?(?:\d+ propert(?:y|ies), )?(?<total>\d+) tests?, (?<failed>\d+) failures?(?:, \d+ excluded)?(?:, (?<errors>\d+) (?:invalid|not run))?(?:, (?<skipped>\d+) skipped)?/;
const CTEST = /^\d+% tests passed, (?<failed>\d+) tests? failed out of (?<total>\d+)/;

export const FORMATS: readonly Format[] = [
  {
    suite: "jest",
    close: /^Tests: +(?:\d+ \w+, )*\d+ total/,
    lead: /^Test Suites: /,
    tally: /^Tests: +(?:\d+ \w+, )*\d+ total/,
    failed: /^Test Suites: +[1-9]\d* failed|^Jest: .*coverage threshold .* not met/,
  },
  {
    suite: "vitest",
    close: /^Tests +\d+ (?:passed|failed|skipped|todo)\b.*\(\d+\)$/,
    lead: /^Test Files +\d/,
    tally: /^Tests +\d+ (?:passed|failed|skipped|todo)\b/,
    failed: /^Test Files +[1-9]\d* failed|^Errors +[1-9]\d* errors?$|^ERROR: Coverage for .* does not meet/,
    opens: /^RUN +v\d/,
  },
  {
    suite: "mocha",
    close: /^\d+ passing \(\d+m?s?\)$/,
    tally: /^\d+ (?:passing \(\d+m?s?\)|failing|pending)$/,
    silentClose: true,
  },
  {
    suite: "node",
    close: /^[#ℹ] fail \d+$/,
    tally: /^[#ℹ] (?:pass (?<passed>\d+)|(?:fail|cancelled) (?<failed>\d+)|(?:skipped|todo) (?<skipped>\d+))$/,
    symptom: /^✖ failing tests:$/,
    opens: /^TAP version \d+$/,
  },
  {
    suite: "bun",
    close: /^\d+ fail$/,
    tally: /^\d+ (?:pass|fail|skip|todo)$/,
    symptom: /^\(fail\) |^# Unhandled error between tests|^[1-9]\d* errors?$|^[1-9]\d* tests? failed:$/,
    opens: /^bun test v\d/,
  },
  { suite: "deno", close: DENO, tally: DENO, oneLine: true, failed: /^FAILED \| |^error: Test failed$/ },
  {
    suite: "playwright",
    silentClose: true,
    close: /^\d+ passed \([\d.]+(?:ms|s|m|h)\)$/,
    // Its failures are listed above the count of passes.
    lead: /^Running \d+ tests? using|^✓ +\d+ |^\[\d+\/\d+\] |^·+$/,
    tally: /^\d+ (?:passed \([\d.]+(?:ms|s|m|h)\)|failed|skipped|flaky|interrupted)$/,
    failed: /^\d+ errors? (?:was|were) not a part of any test/,
    opens: /^Running \d+ tests? using/,
  },
  {
    suite: "python",
    close: PYTEST,
    tally: PYTEST,
    oneLine: true,
    failed: /^!+ (?:Interrupted|KeyboardInterrupt)|^FAIL Required test coverage|^INTERNALERROR>/,
    symptom: /^(?:FAILED|ERROR) \S+\.py\b|^ImportError while loading conftest/,
    opens: /^=+ test session starts/,
  },
  {
    suite: "python",
    close: /^OK(?: \((?:skipped|expected failures)=[^)]*\))?$/,
    generic: true,
    lead: /^Ran \d+ tests? in [\d.]+s$/,
    tally: /^Ran (?<total>\d+) tests? in [\d.]+s$|^OK \(skipped=(?<skipped>\d+)/,
    failed: /^FAILED \((?:failures|errors|unexpected successes)=/,
  },
  {
    suite: "go",
    close: /^ok\s+\S+\s+(?:[\d.]+s|\(cached\))/,
    failed: /^FAIL$|^FAIL\s+\S+\s+(?:[\d.]+s$|\[\w+ failed\])/,
    symptom: /^--- FAIL: |^panic: test timed out/,
    opens: /^=== RUN /,
    perPackage: true,
    dense: true,
    silentClose: true,
  },
  { suite: "go", close: GOTESTSUM, tally: GOTESTSUM },
  {
    suite: "cargo",
    close: CARGO,
    tally: CARGO,
    failed: /^test result: FAILED|^error: (?:(?:doc)?test failed|\d+ targets? failed)/,
    symptom: /^error: could not compile |^test \S+ \.\.\. FAILED$/,
    opens: /^running \d+ tests?$/,
    perPackage: true,
  },
  { suite: "cargo", close: CARGO_BY_PROXY, tally: CARGO_BY_PROXY },
  { suite: "cargo", close: NEXTEST, tally: NEXTEST, failed: /^error: test run failed/ },
  {
    suite: "maven",
    close: /^\[INFO\] BUILD SUCCESS$/,
    generic: true,
    lead: /^\[\w+\] Tests run: \d+/,
    tally:
      /^\[\w+\] Tests run: (?<total>\d+), Failures: (?<failed>\d+), Errors: (?<errors>\d+), Skipped: (?<skipped>\d+)$/,
    failed: /^\[ERROR\] .*There (?:are|were) test failures/,
    symptom: /^\[INFO\] BUILD FAILURE$|^\[ERROR\] Failed to execute goal /,
  },
  {
    suite: "gradle",
    close: /^BUILD SUCCESSFUL in /,
    generic: true,
    lead: /^> Task \S*:\w*[tT]est(?: UP-TO-DATE| FROM-CACHE)?$/,
    failed: /^\d+ tests? completed, [1-9]\d* failed|^> Task \S*:\w*[tT]est FAILED$/,
    symptom: /^BUILD FAILED in /,
  },
  {
    suite: "dotnet",
    close: DOTNET,
    tally: DOTNET,
    failed: /^Test Run (?:Failed|Aborted)\.|^The active test run was aborted/,
    perPackage: true,
  },
  { suite: "dotnet", close: DOTNET_TERMINAL, tally: DOTNET_TERMINAL, symptom: /^Build failed with \d+ error/ },
  { suite: "rspec", close: RSPEC, tally: RSPEC, symptom: /^rspec \.\/\S+:\d+ # / },
  { suite: "minitest", close: MINITEST, tally: MINITEST },
  {
    suite: "phpunit",
    close: /^OK \(\d+ tests?, \d+ assertions?\)|^OK, but /,
    tally:
      /^(?:OK \(|Tests: )(?<total>\d+)(?: tests?, |, Assertions: \d+)(?:, Errors: (?<errors>\d+))?(?:, Failures: (?<failed>\d+))?(?:.*Skipped: (?<skipped>\d+))?/,
    failed: /^(?:FAILURES|ERRORS)!$/,
  },
  // bats closes in the same words at a terminal.
  { suite: "mix", close: EXUNIT, tally: EXUNIT, symptom: /^== Compilation error in file / },
  { suite: "ctest", close: CTEST, tally: CTEST, failed: /^The following tests FAILED:|^Errors while running CTest/ },
  {
    suite: "swift",
    close: /^Test Suite '(?:All|Selected) tests' passed|^\S{1,2} +Test run with \d+ tests? .*passed after/,
    failed: /^Test Suite '.*' failed at|^\S{1,2} +Test run with \d+ tests? .*failed after|^\*\* TEST FAILED \*\*/,
    perPackage: true,
  },
  {
    suite: "prove",
    close: /^Result: PASS$/,
    tally: /^Files=\d+, Tests=(?<total>\d+),/,
    failed: /^Result: FAIL$/,
  },
];

/** A task runner, package manager or shell says that what it started failed. */
export const TROUBLE =
  /^npm (?:error|ERR!) |^ELIFECYCLE\b|^ERR_PNPM_|^error Command failed|^error: script "|^g?make(?:\[\d+\])?: \*\*\*|^error: Recipe `|^(?:mise )?ERROR +(?:task failed|run failed)|^task: Failed to run|^Failed: +\S+#|^(?:Killed|Terminated|Aborted|Segmentation fault)\b|^FATAL ERROR: |^Command timed out|: command not found$/;

/** A failing test or file, in words that several runners share. */
export const SYMPTOM = /^FAIL +\S|^Bail out!/;

/** A program died of an error that nothing caught. */
export const CRASH =
  /^Node\.js v\d+\.|^Bun v[\d.]+ \(|^Traceback \(most recent call last\)|^panic: |^thread '.*' .*panicked at|^error: Uncaught /;

/** The complaint of a compiler or a linter, or a task runner's about a task that is named for one. */
export const OTHER_TOOL =
  /\berror TS\d+:|^✖ \d+ problems? \(|^Found \d+ errors?\b|^\[warn\] Code style issues|^would reformat |^Diff in \S+|^[1-9]\d* issues:$|, [1-9]\d* offenses? detected|^\[(?:lint|fmt|format|build|typecheck)[\w:-]*\] ERROR task failed|^g?make\S*: \*\*\* \[(?:\S+ )?(?:lint|fmt|format|build|typecheck|vet)\]/i;

/** All of the output of a line whose `cd` failed. */
export const NO_FOLDER = /^(?:Exit code \d+\n)?.{0,80}\bcd:.{0,300} no such file or directory.{0,300}\s*$/i;

/** What node, Jest, Vitest and Bun print below their counts. Alone, it shows that a `tail` cut the result off. */
export const TRAILER =
  /^(?:[#ℹ] duration_ms |Ran all test suites|Time: +[\d.]+ ?m?s|Duration +[\d.]+m?s|Ran \d+ tests? across)/m;

/** Where a host left output out. */
export const HOST_CUT =
  /^\[\.\.\.\]$|\d (?:characters|chars|lines|tokens|bytes) (?:truncated|omitted|hidden)|\b(?:output|content) (?:was |is )?(?:truncated|too large)|^\[?\.\.\. ?\[?(?:truncated|omitted)/i;
