import type { OutputView, RunScope } from "../../../model/run.ts";
import { mayWriteFiles, programMayWrite, subcommandOf } from "../../../shell/effect.ts";
import { type Call, isKnown, PIPED, type Script, type ShellEnv, shown } from "../../../shell/model.ts";
import { onlyReads } from "../../../shell/only_reads.ts";
import { configuredCalls, findRun, isRun, type Run } from "./find_runs.ts";
import { rerunLine } from "./rerun.ts";
import { scopeOf } from "./scope.ts";
import { viewOf } from "./view.ts";

const MAX_READS = 128;

export interface Proof {
  /** Status 0 of the whole line shows that the tests ran and passed. */
  proves: boolean;
  why: string;
}

export interface TestRun extends Proof {
  /** Only some of the tests are picked. */
  partial: boolean;
  /** The absolute folders that the runners ran in. Empty when unknown. */
  dirs: string[];
  /** A step that may write files stands before the last runner. */
  writesBefore: boolean;
  writesAfter: boolean;
  /** The line that would count. */
  rerun: string;
  /** With `set -o pipefail` before it, the line itself would count. */
  needsPipefail: boolean;
  view: OutputView;
  /** The calls of the line that run the tests. */
  runners: Call[];
  suites: string[];
  scope: RunScope;
  /** It may run tests, as a git hook may. Only its output can tell. */
  tentative: boolean;
  onlyTests: boolean;
}

/** Undefined when the line runs no tests. `extraCommands` is `tests.commands` of the config. */
export function recogniseTestRun(
  script: Script,
  shellEnv: ShellEnv,
  extraCommands: readonly string[],
): TestRun | undefined {
  const configured = configuredCalls(extraCommands, shellEnv);
  const files = withBoundedReads(shellEnv);
  const found = script.calls.flatMap((call) => {
    const found = findRun(call, files, configured);
    return isRun(found) ? [{ ...found, call }] : [];
  });
  if (found.length === 0) return undefined;
  const tentative = found.every((run) => run.tentative);
  const runs = tentative ? found : found.filter((run) => !run.tentative);
  const runners = runs.map(({ call }) => call);
  const last = script.calls.indexOf(runners.at(-1)!);
  const writes = script.calls.map((call, index) => writesFiles(call, runners, script.calls.slice(index + 1)));
  const dirs = runs.flatMap((run) => run.call.place === "local" ? run.dirs : []);
  const partial = runs.every((run) => run.partial);
  const view = viewOf(script.calls, runners);
  const proof = proofOf(script, runs);
  return {
    ...proof,
    partial,
    tentative,
    onlyTests: runs.every((run) => run.suites?.length && !run.doesMore) &&
      onlyReads({ ...script, calls: script.calls.filter((call) => !runners.includes(call)) }),
    runners,
    suites: [...new Set(runs.flatMap((run) => run.suites ?? []))],
    scope: scopeOf(runners, !partial),
    view: {
      ...view,
      quotes: view.quotes || script.problem !== undefined,
      runners: tentative ? 1 : runs.length,
      several: runs.some((run) => run.several),
      statusLabel: runs.length === 1 && !runs[0]!.flaw && !script.problem ? view.statusLabel : undefined,
      elsewhere: runsStashed(script.calls, runners.at(-1)!),
    },
    // Under pipefail, `head` and `grep` can fail a line whose tests passed.
    needsPipefail: !proof.proves && view.keeps !== "start" && view.keeps !== "some" &&
      runs.every(({ call, flaw }) => !flaw && call.dialect === "bash" && call.masked?.startsWith(PIPED)),
    dirs: [...new Set(dirs.filter((dir): dir is string => dir !== undefined && isKnown(dir)))],
    writesBefore: writes.slice(0, last).includes(true),
    writesAfter: writes.slice(last + 1).includes(true),
    rerun: shown(rerunLine(script, runs, shellEnv)),
  };
}

/** For any line: whether its status 0 proves that tests passed, and why. */
export function explainProof(script: Script, shellEnv: ShellEnv, extraCommands: readonly string[]): Proof {
  const run = recogniseTestRun(script, shellEnv, extraCommands);
  if (run) return { proves: run.proves, why: run.why };
  const files = withBoundedReads(shellEnv);
  for (const call of script.calls) {
    const found = findRun(call, files, []);
    if (found && !isRun(found)) return { proves: false, why: `${nameOf(call)} is no test run: ${shown(found.idle)}` };
  }
  return { proves: false, why: script.problem ? unreadable(script.problem) : "it runs no known test runner" };
}

/** Scripts that call one another could otherwise multiply without end. */
function withBoundedReads(shellEnv: ShellEnv): ShellEnv {
  let reads = 0;
  return { ...shellEnv, read: (path) => ++reads > MAX_READS ? undefined : shellEnv.read(path) };
}

function proofOf({ problem, calls }: Script, runs: readonly (Run & { call: Call })[]): Proof {
  if (problem) return { proves: false, why: unreadable(problem) };
  for (const { call, flaw } of runs) {
    const reason = call.masked ?? flaw;
    if (reason) return { proves: false, why: `the result of ${nameOf(call)} is hidden: ${shown(reason)}` };
  }
  const last = runs.at(-1)!.call;
  if (runsStashed(calls, last)) {
    return { proves: false, why: `${nameOf(last)} runs while the changes are stashed` };
  }
  const some = runs.every((run) => run.partial) ? "some of the tests" : "the tests";
  return { proves: true, why: `${nameOf(last)} runs ${some}, and the line fails if they do` };
}

function runsStashed(calls: readonly Call[], runner: Call): boolean {
  return isStashed(calls.slice(0, calls.indexOf(runner))) && !isStashed(calls);
}

/** Whether these calls leave the changes in the stash. */
function isStashed(calls: readonly Call[]): boolean {
  const verbs = calls.filter(({ program }) => program === "git").map((call) => subcommandOf(call).join(" "));
  const last = verbs.findLast((verb) => /^stash\b(?! (?:list|show|drop))/.test(verb));
  return last !== undefined && !/^stash (?:pop|apply)\b/.test(last);
}

function unreadable(problem: string): string {
  return `the line cannot be judged: ${problem}`;
}

function nameOf({ program, args }: Call): string {
  const words = shown([program, ...args.map(({ text }) => text)].join(" "));
  return `\`${words.length > 60 ? `${words.slice(0, 59)}…` : words}\``;
}

/** Saving a runner's output is no change to the project. */
function writesFiles(call: Call, runners: readonly Call[], later: readonly Call[]): boolean {
  if (runners.includes(call)) return false;
  if (call.wraps || call.program === "") {
    const inside = later.find((next) => !next.wraps && !["cd", "set", "export"].includes(next.program));
    if (inside && runners.includes(inside)) return false;
  }
  for (let from = call.stdin?.from; from; from = from.stdin?.from) {
    if (runners.includes(from)) return call.program !== "tee" && programMayWrite(call);
  }
  return mayWriteFiles(call);
}
