import { resolveScripts } from "../../../shell/resolve_scripts.ts";
import { programMayWrite } from "../../../shell/effect.ts";
import { nearestFile, tableIn } from "../../../shell/manifests.ts";
import { type Call, LEAVES_EARLY, MAY_NOT_RUN, type Script, type ShellEnv, texts } from "../../../shell/model.ts";
import { readOptions } from "../../../shell/options.ts";
import { parseCommand } from "../../../shell/parse.ts";
import { absolutePath } from "../../../shell/paths.ts";
import { type TaskCall, taskCallOf } from "../../../shell/tasks.ts";
import { hooksOf } from "./git_hooks.ts";
import { asCall, launchedBy } from "./launched.ts";
import { isChore, isTestName, isWholeSuiteName, mayRunTests } from "./names.ts";
import { type Outcome, outcomeOf, picksSome } from "./runner.ts";
import { RUNNERS } from "./runner_table.ts";
import { suitesOf } from "./scope.ts";

export interface Run {
  partial: boolean;
  dirs: (string | undefined)[];
  /** Why status 0 of the call itself would not show that the tests passed. */
  flaw?: string;
  /** The argument or variable that is the flaw. */
  lenient?: string;
  /** The runner inside a script that loses its status. */
  hidden?: Call;
  /** The runners behind it, where they are known. */
  suites?: string[];
  /** It stands for several packages, or for several runners of which one may fail unseen. */
  several?: boolean;
  /** It may run tests. Only its output can tell. */
  tentative?: boolean;
  /** It may run other programs too, such as a linter. */
  doesMore?: boolean;
}

/** A test runner that is started but runs no tests, and why. */
export interface Idle {
  idle: string;
}

type Finding = Run | Idle | undefined;

const MAX_DEPTH = 4;
const TASK_IDLE =
  /^--(?:help|version|watch(?:All)?(?:=true)?|listTests|list(?:-tests)?|collect-only|co|no-run|dry-run|ui|showConfig|clearCache)$|^-h$/;
const TASK_FILTER =
  /^(?:-[tkgm]|--(?:grep|filter|shard|changed|onlyChanged|project|spec|testNamePattern|testPathPatterns?|test-name-pattern|findRelatedTests))(?:=|$)/;
/** Unlike a build tool, these are not set up to lint. */
const BARE_RUNNER = /^(?:node|jest|vitest|mocha|bun|pytest|unittest|rspec|phpunit)$/;
const INTERPRETER = /^(?:python[\d.]*|py|node|ruby)$/;
const RUNNER_AS_LIBRARY =
  /\b(?:pytest\.main|unittest\.(?:main|TextTestRunner)|startVitest|runCLI|RSpec::Core::Runner\.run)\(|\b(?:subprocess\.\w+|spawnSync|execSync)\(.{0,60}\b(?:pytest|jest|vitest)\b/;
const TEST_FILE = /^test_\w+\.\w+$|[._-](?:test|spec)\.(?!sh$)\w+$|\.t$/;

export function isRun(finding: Finding): finding is Run {
  return finding !== undefined && !("idle" in finding);
}

/** What a call does about tests. `configured` holds the calls of `tests.commands`. */
export function findRun(call: Call, shellEnv: ShellEnv, configured: readonly Call[], depth = 0): Finding {
  if (call.wraps || depth > MAX_DEPTH) return undefined;
  const known = knownRun(call, shellEnv, configured, depth);
  const listed = configured.find(({ program, args }) =>
    program === call.program && args.every(({ text }, index) => call.args[index]?.text === text)
  );
  if (!listed) return known;
  const more = texts(call.args.slice(listed.args.length));
  if (more.length === 0) return { dirs: [call.cwd], ...isRun(known) ? known : {}, partial: false };
  return known ?? byName(call.program, more, call.cwd, false, shellEnv);
}

/** The call that does the work in each command of `tests.commands`. */
export function configuredCalls(commands: readonly string[], shellEnv: ShellEnv): Call[] {
  return commands.flatMap((command) => {
    const { calls } = parseCommand(command, "bash", shellEnv, undefined);
    return calls.findLast(programMayWrite) ?? calls.at(-1) ?? [];
  });
}

function knownRun(call: Call, shellEnv: ShellEnv, configured: readonly Call[], depth: number): Finding {
  const task = taskCallOf(call);
  if (task) return taskRun(call, task, shellEnv, configured, depth);
  for (const runner of Object.hasOwn(RUNNERS, call.program) ? RUNNERS[call.program]! : []) {
    const outcome = outcomeOf(call, runner, shellEnv);
    if (!outcome) continue;
    const found = findingOf(outcome);
    const several = /^(?:turbo|nx|lerna|rush|moon|tox|nox)$/.test(call.program);
    return isRun(found)
      ? { ...found, suites: suitesOf(call.program), several, doesMore: !BARE_RUNNER.test(call.program) }
      : found;
  }
  if (call.program === "git") return hookRun(call, shellEnv, configured, depth);
  if (/^(?:mise|task|turbo)$/.test(call.program) && texts(call.args).some((arg) => /^(?:check|ci|verify)$/.test(arg))) {
    return { partial: false, dirs: [call.cwd], tentative: true };
  }
  const code = INTERPRETER.test(call.program) ? [...texts(call.args), call.stdin?.text].join(" ") : "";
  // Code that writes a file may only be putting these words into it.
  if (RUNNER_AS_LIBRARY.test(code) && !/\bwrite|\d passed/.test(code)) {
    const flaw = "code that calls a runner counts only by its output";
    return { partial: /::|["']-k|test_\w+\.py|\.(?:test|spec)\./.test(code), dirs: [call.cwd], tentative: true, flaw };
  }
  const launched = launchedBy(call);
  if (launched) {
    const isShell = call.program.endsWith("sh") && !Object.hasOwn(RUNNERS, launched.program);
    if (isShell) return fileRun(call, launched, shellEnv, configured, depth);
    return findRun(launched, shellEnv, configured, depth + 1) ??
      fileRun(launched, launched, shellEnv, configured, depth);
  }
  // `poetry run test` and `pixi run test` name a task, where `test -f x` is the shell's own.
  const isTask = /^tests?$/.test(call.path) && /\b(?:poetry|pdm|pixi|pipenv|rye|devbox|uv) run\b/.test(call.source);
  return isTask || /[\\/]/.test(call.path) ? fileRun(call, call, shellEnv, configured, depth) : undefined;
}

/** Tests that a commit or push sets off. They are the whole suite only where a hook script plainly says so. */
function hookRun(call: Call, shellEnv: ShellEnv, configured: readonly Call[], depth: number): Finding {
  const hooks = depth === 0 ? hooksOf(call, shellEnv) : undefined;
  if (!hooks) return undefined;
  const runs = hooks.scripts.flatMap((text) => parseCommand(text, "bash", shellEnv, hooks.dir).calls)
    .map((inner) => findRun(inner, shellEnv, configured, depth + 1)).filter(isRun);
  if (runs.length === 0 && !hooks.settings.some((text) => /test|jest|rspec/.test(text))) return undefined;
  const flaw = "a git hook's tests count only by their output";
  return { partial: runs.every((run) => run.partial), dirs: [hooks.dir], tentative: true, flaw };
}

function findingOf(outcome: Outcome): Finding {
  if ("idle" in outcome) return outcome;
  const { partial, dir, lenient } = outcome;
  return { partial, dirs: [dir], lenient, flaw: lenient && `with \`${lenient}\` a failing test does not fail it` };
}

function taskRun(call: Call, task: TaskCall, shellEnv: ShellEnv, configured: readonly Call[], depth: number): Finding {
  const { file, names, args, dir, options, workspaces } = task;
  const [first = ""] = names;
  const runsBinary = file === "package" && call.program !== "npm" && Object.hasOwn(RUNNERS, first);
  const candidates = file === "just" ? [...names, ...texts(args)] : names;
  if (!runsBinary && !candidates.some(mayRunTests)) return undefined;
  const idleFlags = file === "make"
    ? ["-n", "--dry-run", "--just-print", "--recon", "-q", "--question", "-t", "--touch", "-v"]
    : file === "just"
    ? ["-n", "--dry-run", "-l", "--list", "-s", "--show", "--summary"]
    : [];
  const idle = [...idleFlags, "--help", "-h", "--version"].find((flag) => options.has(flag));
  if (idle) return { idle: `with \`${idle}\` it runs nothing` };

  const scripts = resolveScripts(call, shellEnv);
  if (runsBinary && scripts.length === 0) {
    const found = findRun(asCall({ ...call, cwd: dir }, [{ text: first }, ...args])!, shellEnv, configured, depth + 1);
    return isRun(found) && workspaces === "some" ? { ...found, partial: true } : found;
  }
  const named = candidates.filter((name) => isTestName(name) || (file === "make" && name === "check" && !scripts[0]));
  const partial = workspaces === "some" ||
    (named.length > 0 && !named.some(isWholeSuiteName) && hasSiblings(task, shellEnv));
  const handedOn = file === "make"
    ? texts(args).filter((arg) => /^(?:TESTS?|T|K|FILES?|FILTER|PKGS?|RUN|\w*ARGS)=/.test(arg)).map((arg) =>
      arg.replace(/^\w+=/, "")
    )
    : texts(args).filter((arg) => !named.includes(arg));
  const promised = named.length > 0 ? byName(named[0]!, handedOn, dir, partial, shellEnv) : undefined;
  const found = scripts.length > 0 ? runInScripts(scripts, first, promised, shellEnv, configured, depth) : promised;
  if (!isRun(found)) return found;

  const ignores = file === "make" &&
    (texts(call.args).find((arg) => /^-[kjsB]*i[kjsB]*$|^--ignore-errors$/.test(arg)) ??
      (/^-?[a-z]*i/.test(call.env.MAKEFLAGS ?? "") && `MAKEFLAGS=${call.env.MAKEFLAGS}`));
  if (ignores) return findingOf({ partial: found.partial, dir, lenient: ignores });
  if (scripts.length === 0 && !workspaces && texts(call.args).includes("--if-present")) {
    return { idle: "with `--if-present` it succeeds when there is no such script" };
  }
  // The project's own whole-suite task defines the suite, whatever paths it lists.
  const definesSuite = isRun(promised) && !promised.partial;
  const several = found.several || workspaces === "all";
  return { ...found, several, partial: !definesSuite && (partial || found.partial) };
}

/** Whether the project has other test tasks than this one. Yes, when that cannot be read. */
function hasSiblings({ file, dir, names }: TaskCall, shellEnv: ShellEnv): boolean {
  if (dir === undefined || (file !== "package" && file !== "deno")) return true;
  const manifest = nearestFile(dir, file === "deno" ? ["deno.json", "deno.jsonc"] : ["package.json"], shellEnv);
  const scripts = tableIn(manifest?.text, file === "deno" ? "tasks" : "scripts");
  const isAlias = (text: unknown): boolean => /^\w+ (?:run |task )?(\S+)$/.exec(`${text}`)?.[1] === names[0];
  return !manifest ||
    Object.entries(scripts).some(([name, text]) =>
      name !== names[0] && isTestName(name) && !isAlias(text) && !`${text}`.includes("no test specified")
    );
}

/** `call` runs the script file that `file` names. */
function fileRun(call: Call, file: Call, shellEnv: ShellEnv, configured: readonly Call[], depth: number): Finding {
  const { program, path, args, cwd } = file;
  if (/^\/(?:usr\/)?bin\//.test(path)) return undefined;
  const inTestsDir = /(?:^|\/)tests?\/(?:run|all|runner|index|main)(?:\.\w+)?$/.test(path);
  const isTestFile = TEST_FILE.test(program);
  const named = inTestsDir || isTestFile || isTestName(program);
  if (!named && !mayRunTests(program) && !/(?:^|\/)\.?ci\/run/.test(path)) return undefined;
  const absolute = absolutePath(path, cwd);
  if (named && program.endsWith(".py")) {
    const text = absolute && shellEnv.read(absolute);
    if (text && /^\s*(?:def test|class \w*Test)/m.test(text) && !/__main__|\.main\(|^test\w*\(/m.test(text)) {
      return { idle: `${program} only defines tests; run it with pytest or unittest` };
    }
  }
  const partial = isTestFile ? !/^run/.test(program) : !inTestsDir && !isWholeSuiteName(program);
  if (named && !isTestFile && isChore(args[0]?.text ?? "")) {
    return { idle: `\`${program} ${args[0]!.text}\` is only named like a test` };
  }
  // A harness has subcommands of all kinds, and so has a trial build of the product, such as `/tmp/app-test`.
  const isTrialBuild = /^[\w-]+-test$/.test(program) && !isWholeSuiteName(program) &&
    /^[a-z]/.test(args[0]?.text ?? "");
  if (named && !isTestFile && args.length > 0 && (isTrialBuild || /harness/.test(program))) {
    return { partial: true, dirs: [cwd], tentative: true, flaw: "a harness counts only by its output" };
  }
  const promised = named ? byName(program, texts(args), cwd, partial, shellEnv) : undefined;
  const scripts = /\.(?!\w*sh$)\w+$/.test(program) ? [] : resolveScripts(call, shellEnv);
  return scripts.length > 0 ? runInScripts(scripts, program, promised, shellEnv, configured, depth) : promised;
}

/** A run that is known only by its name. */
function byName(name: string, args: string[], dir: string | undefined, partial: boolean, shellEnv: ShellEnv): Finding {
  const idle = args.find((arg) => TASK_IDLE.test(arg) || /^--(?:gtest_list_tests|list-\w+)$/.test(arg));
  if (idle) return { idle: `with \`${idle}\`, \`${name}\` does not run the tests to an end` };
  const { operands } = readOptions(args.map((text) => ({ text })), "--reporter --config -c --maxWorkers --pool -n");
  const filtered = args.some((arg) => TASK_FILTER.test(arg) || arg.startsWith("--gtest_filter")) ||
    picksSome(texts(operands).filter((operand) => operand !== "run"), dir, shellEnv);
  return { partial: partial || filtered, dirs: [dir] };
}

/** What the scripts that a name resolves to do. `promised` is what the name alone would mean. */
function runInScripts(
  scripts: readonly Script[],
  name: string,
  promised: Finding,
  shellEnv: ShellEnv,
  configured: readonly Call[],
  depth: number,
): Finding {
  if (promised && !isRun(promised)) return promised;
  const calls = scripts.flatMap((script) => script.calls);
  const findings = calls.map((call) => ({ call, found: findRun(call, shellEnv, configured, depth + 1) }));
  const runs = findings.flatMap(({ call, found }) => isRun(found) && !found.tentative ? [{ call, ...found }] : []);
  // A test script may well leave early to print its usage, or choose between runners.
  const forgiven = !promised ? [] : runs.length > 1 ? [LEAVES_EARLY, MAY_NOT_RUN] : [LEAVES_EARLY];
  const tallies = promised !== undefined && scripts.some((script) => script.tallies);
  // A runner's failure reaches the tally only from a branch that is taken on it.
  const isTallied = (masked: string): boolean => tallies && (runs.length === 0 || /^`(?:if|\|\|)`/.test(masked));
  const lost = ({ masked }: Call): string | undefined =>
    masked && (forgiven.includes(masked) || isTallied(masked)) ? undefined : masked;
  if (runs.length === 0) {
    if (!promised) return undefined;
    const idle = findings.find(({ call, found }) => found && !texts(call.args).includes("--version"))?.found;
    const working = calls.filter(programMayWrite);
    if (idle || working.length === 0) return idle ?? { idle: `\`${name}\` runs no tests in this project` };
    const flaw = working.every(lost) ? `inside \`${name}\`, ${lost(working.at(-1)!)}` : undefined;
    return { ...promised, flaw, hidden: flaw ? working.at(-1) : undefined };
  }
  const flawed = runs.find(({ call, flaw }) => flaw ?? lost(call));
  const problem = scripts.find((script) => script.problem)?.problem;
  const flaw = flawed ? flawed.flaw ?? lost(flawed.call) : problem;
  return {
    partial: (promised?.partial ?? false) || runs.every((run) => run.partial),
    dirs: [...promised?.dirs ?? [], ...runs.flatMap((run) => run.dirs)],
    flaw: flaw && `inside \`${name}\`, ${flaw}`,
    lenient: flawed?.lenient,
    doesMore: runs.some((run) => run.doesMore) || calls.filter(programMayWrite).length > runs.length,
    suites: runs.flatMap((run) => run.suites ?? []),
    several: runs.some((run) => run.several) || (runs.length > 1 && flaw !== undefined),
    hidden: flaw ? flawed?.hidden ?? (flawed ?? runs[0]!).call : undefined,
  };
}
