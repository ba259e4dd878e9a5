// Which tests a run picks, so that a later run can be known to include them.
import type { Run, RunScope } from "../../../model/run.ts";
import { isWithin } from "../../../base/within.ts";
import { type Call, texts } from "../../../shell/model.ts";
import { absolutePath } from "../../../shell/paths.ts";

const NAME_FILTER = /^(?:-[tkg]|--?(?:run|grep|filter|testNamePattern|test-name-pattern))(?:=(.*))?$/s;
const CARGO_VALUED = /^(?:-[pFjP]|--(?:package|bin|test|example|features|profile|test-threads|skip|exclude))$/;
const SAME_SUITE: Readonly<Record<string, string>> = {
  pytest: "python",
  "py.test": "python",
  unittest: "python",
  gotestsum: "go",
  richgo: "go",
  mvn: "maven",
  mvnw: "maven",
  gradlew: "gradle",
  tsx: "node",
  "react-scripts": "jest",
  bats: "tap",
};
/** These run whatever the project tells them to. */
const TASK_RUNNER =
  /^(?:turbo|nx|lerna|rush|moon|npm-run-all|run-[sp]|mise|task|tox|nox|rake|docker.*|hatch|poe|cmake|ninja)$/;

export function suitesOf(program: string): string[] {
  return TASK_RUNNER.test(program) ? [] : [Object.hasOwn(SAME_SUITE, program) ? SAME_SUITE[program]! : program];
}

export function scopeOf(runners: readonly Call[], whole: boolean): RunScope {
  const scope: RunScope = { whole, paths: [], names: [] };
  for (const { program, args, cwd } of whole ? [] : runners) {
    const words = texts(args);
    for (let index = 0; index < words.length; index++) {
      const word = words[index]!;
      const filter = NAME_FILTER.exec(word);
      if (filter) scope.names.push(...(filter[1] ?? words[++index] ?? "").split("|"));
      else if (program === "cargo") {
        const isName = /^(?!(?:test|t|nextest|run)$)\w[\w:]*$/.test(word) && !CARGO_VALUED.test(words[index - 1] ?? "");
        if (isName) scope.names.push(word);
      } else if (/^[^-].*(?:\/|\.\w+$)|::/.test(word)) {
        const [path, ...name] = word.split("::");
        scope.paths.push(absolutePath(path!.replace(/\.\.\.$/, ""), cwd) ?? path!);
        if (name.length > 0) scope.names.push(name.join("::"));
      }
    }
  }
  return scope;
}

/** Whether the two may be runs of one suite. Where either runner is unknown, they may. */
export function sharesSuite({ suites = [] }: Run, other: Run): boolean {
  return suites.length === 0 || !other.suites?.length || suites.some((suite) => other.suites!.includes(suite));
}

/** Whether `pass` ran the tests that `failure` picked, given that they are of one suite. */
export function picksAllOf(pass: Run, failure: Run): boolean {
  const [{ whole, paths, names }, failed] = [scopeIn(pass), scopeIn(failure)];
  if (whole || failed.whole) return whole;
  const covers = (mine: string[], theirs: string[], holds: (inner: string, outer: string) => boolean): boolean =>
    mine.length === 0 || (theirs.length > 0 && theirs.every((inner) => mine.some((outer) => holds(inner, outer))));
  return covers(paths, failed.paths, isWithin) && covers(names, failed.names, (inner, outer) => inner.includes(outer));
}

function scopeIn({ scope, partial }: Run): RunScope {
  return scope ?? { whole: !partial, paths: [], names: [] };
}
