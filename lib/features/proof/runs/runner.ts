import { dirname } from "node:path";
import { type Call, type ShellEnv, texts } from "../../../shell/model.ts";
import { readOptions } from "../../../shell/options.ts";
import { changeDir } from "../../../shell/paths.ts";
import { isWholeSuiteName } from "./names.ts";

/** One way in which a program runs tests. Lists of flags are written between spaces. */
export interface Runner {
  /** Must match the start of the operands, joined by spaces. What it matches is no filter. */
  verb?: RegExp;
  /** For a build tool: one of the operands must match. */
  goal?: RegExp;
  /** One of these flags must be given. */
  needs?: string;
  /** Its long flags may have one dash. The lists spell them with two. */
  oneDash?: boolean;
  /** Other flags that take a value. */
  valued?: string;
  /** Flags with which no test runs, or the run never ends. */
  idle?: string;
  /** Flags with which a failing test does not fail the run. */
  lenient?: string;
  /** Flags whose value picks some of the tests. */
  filters?: string;
  /** Switches that pick some of the tests. */
  narrows?: string;
  /** Flags whose value is the project's folder, or a file in it. */
  chdir?: string;
  /** Operands pick tests, unless they are said to be something else. */
  operands?: "ignored" | "project";
  /** These three match `NAME=value … arguments …`, with a space at each end. */
  idleIf?: RegExp;
  lenientIf?: RegExp;
  partialIf?: RegExp;
}

/** What one call does about tests. */
export type Outcome =
  | { idle: string }
  | { partial: boolean; dir: string | undefined; lenient?: string };

const NOT_A_FILTER = /^(?:\d+[a-z%]{0,2}|true|false|\+\S+|[A-Z_]+=.*)$/;
const WHOLE_SUITE =
  /^(?:\.\/|\/\/)?(?:(?:src\/)?(?:tests?|specs?|__tests__|t)|src|lib|all|\.)?\/?(?:\.\.\.(?::all)?|(?:\*\*\/)?\*[\w.*{},-]*)?$/i;

function flags(...lists: (string | undefined)[]): string[] {
  return lists.flatMap((list) => list?.split(" ") ?? []);
}

/** Undefined when the call is not this use of the program. */
export function outcomeOf(call: Call, runner: Runner, shellEnv: ShellEnv): Outcome | undefined {
  const args = call.args.filter(({ text }) => !/^\+|^--watch(?:All)?=false$/.test(text))
    // The value of a flag such as `--cov` is optional.
    .filter(({ text }, index, all) => !(all[index + 1]?.text.startsWith("-") && flags(runner.valued).includes(text)))
    .map((word) => runner.oneDash ? { ...word, text: word.text.replace(/^-(?=\w[\w:-])/, "--") } : word);
  const valued = flags(runner.valued, runner.filters, runner.chdir).join(" ");
  const options = readOptions(args, valued);
  // What follows `--` goes to the test binary, which reads flags too.
  const inner = readOptions(options.afterDashes, valued);
  const given = (...lists: (string | undefined)[]): string | undefined =>
    flags(...lists).find((flag) => options.has(flag) || inner.has(flag));
  const own = options.operands.slice(0, options.operands.length - options.afterDashes.length);
  let operands = texts([...own, ...inner.operands]);

  if (runner.needs && !given(runner.needs)) return undefined;
  if (runner.verb) {
    const verb = runner.verb.exec(`${operands.join(" ")} `)?.[0];
    if (verb === undefined) return undefined;
    operands = operands.slice(verb.split(" ").length - 1);
  }
  const goals = runner.goal && operands.filter((operand) => runner.goal!.test(operand));
  if (goals?.length === 0) return undefined;

  const line = ` ${[...Object.entries(call.env).map((pair) => pair.join("=")), ...texts(call.args)].join(" ")} `;
  const idle = given("--help --version --dry-run --watch", runner.idle) ?? runner.idleIf?.exec(line)?.[0].trim() ??
    (line.includes(" -h ") ? "-h" : undefined);
  if (idle) return { idle: `with \`${idle}\` it does not run the tests to an end` };

  const project = options.value(...flags(runner.chdir))?.text ?? (runner.operands === "project" && operands[0]);
  const dir = project
    ? changeDir(call.cwd, /\.(?:toml|xml|\w*proj|slnx?|gradle|kts)$/.test(project) ? dirname(project) : project)
    : call.cwd;
  const picks = goals
    ? !goals.some(isWholeSuiteName)
    : runner.operands === undefined && picksSome(operands, dir, shellEnv);
  return {
    partial: picks || given(runner.filters, runner.narrows) !== undefined || runner.partialIf?.test(line) === true,
    dir,
    lenient: given(runner.lenient) ?? runner.lenientIf?.exec(line)?.[0].trim(),
  };
}

/** Whether these operands name less than the whole suite. */
export function picksSome(operands: readonly string[], dir: string | undefined, shellEnv: ShellEnv): boolean {
  const named = operands.filter((operand) => !NOT_A_FILTER.test(operand))
    .map((operand) => dir && operand.startsWith(dir) ? `.${operand.slice(dir.length)}` : operand);
  return named.length > 0 && !named.some((operand) => WHOLE_SUITE.test(operand)) &&
    !coversTestsDir(named, dir, shellEnv);
}

/** `tests/unit tests/api`, where `tests` holds no other tests. */
function coversTestsDir(operands: readonly string[], dir: string | undefined, shellEnv: ShellEnv): boolean {
  // One named file is a pick, even while it is the only one.
  if (operands.length === 1 && /\.\w+$/.test(operands[0]!)) return false;
  const paths = operands.map((operand) => operand.replace(/^\.\/|\/$/g, ""));
  const parent = /^(?:tests?|specs?)(?=\/)/.exec(paths[0]!)?.[0];
  const entries = parent && dir ? shellEnv.list(`${dir}/${parent}`) : [];
  const suites = entries.filter((name) =>
    name.endsWith("/") ? !/^(?:[._]|fixtures|support|helpers|data)/.test(name) : /(?<!conf)test|spec/i.test(name)
  );
  return suites.length > 0 && suites.every((name) => paths.includes(`${parent}/${name.replace(/\/$/, "")}`));
}
