import { type Call, texts, type Word } from "./model.ts";
import { type Options, readOptions } from "./options.ts";
import { changeDir } from "./paths.ts";

/** The kind of file in which a project defines its tasks. */
export type TaskFile = "package" | "deno" | "composer" | "make" | "just";

/** A call that runs tasks which the project has named, as `npm run build` and `make all` do. */
export interface TaskCall {
  file: TaskFile;
  names: string[];
  /** What is handed on to the task. For make, the variables that are set. */
  args: Word[];
  dir: string | undefined;
  /** The tasks are those of other packages than the one in `dir`. */
  workspaces?: "some" | "all";
  options: Options;
}

const PACKAGE_DIR = ["--prefix", "-C", "--dir", "--cwd"];
const PACKAGE_VALUED = "--prefix -C --dir --cwd --workspace --filter -F --loglevel --reporter --script-shell " +
  "--workspace-concurrency --include --exclude --from --env-file";
const RUN: readonly string[] = ["run", "run-script", "rum", "urn"];
const NPM_SHORTHANDS = /^(?:test|t|tst|it|cit|install-test|install-ci-test)$/;
/** Subcommands that a script of the same name does not replace. */
const OWN_COMMANDS = /^(?:i|install|ci|add|remove|rm|update|up|upgrade|init|create|link|publish|pack|why|info|audit)$/;

export function taskCallOf(call: Call): TaskCall | undefined {
  if (call.wraps) return undefined;
  switch (call.program) {
    case "npm":
    case "pnpm":
    case "yarn":
    case "bun":
      return packageTask(call);
    case "node":
      return call.args[0]?.text === "--run" ? namedTask(call, "package", call.args.slice(1), "", []) : undefined;
    case "deno":
      if (call.args[0]?.text !== "task") return undefined;
      return namedTask(call, "deno", call.args.slice(1), "--cwd -c --config -f --filter", ["--cwd"]);
    case "composer": {
      const task = namedTask(call, "composer", call.args, "-d --working-dir", ["-d", "--working-dir"]);
      if (!task || !RUN.includes(task.names[0]!)) return task;
      return namedTask({ ...call, cwd: task.dir }, "composer", task.args, "--timeout", []);
    }
    case "just":
      return justTask(call);
    case "make":
    case "gmake":
    case "mingw32-make":
      return makeTask(call);
    default:
      return undefined;
  }
}

function dirAfter(cwd: string | undefined, dirs: readonly Word[]): string | undefined {
  return dirs.reduce((dir, { text }) => changeDir(dir, text), cwd);
}

function withoutDashes(args: Word[]): Word[] {
  return args[0]?.text === "--" ? args.slice(1) : args;
}

function namedTask(call: Call, file: TaskFile, words: Word[], valued: string, chdir: string[]): TaskCall | undefined {
  const options = readOptions(words, valued, true);
  const [name, ...args] = options.operands;
  const workspaces = options.has("--filter") ? "some" : options.has("-r", "--recursive") ? "all" : undefined;
  const dir = dirAfter(call.cwd, options.values(...chdir));
  return name && { file, names: [name.text], args: withoutDashes(args), dir, workspaces, options };
}

function packageTask({ program, args, cwd }: Call): TaskCall | undefined {
  if (program === "bun" && readOptions(args, PACKAGE_VALUED, true).has("-e", "-p", "--eval", "--print")) {
    return undefined;
  }
  const isNpm = program === "npm";
  const valued = isNpm ? `${PACKAGE_VALUED} -w` : PACKAGE_VALUED;
  // npm reads its own flags up to `--`; the others hand on all that follows the name.
  const next = (words: Word[]): Word[] => readOptions(words, valued, !isNpm).operands;
  let words = next(args);
  const skip = (count: number): Word[] => isNpm ? words.slice(count) : next(words.slice(count));
  let workspaces: TaskCall["workspaces"];
  if (program === "yarn" && words[0]?.text === "workspace") [workspaces, words] = ["some", skip(2)];
  else if (program === "yarn" && words[0]?.text === "workspaces") {
    [workspaces, words] = ["all", skip(words[1]?.text === "foreach" ? 2 : 1)];
  }
  const explicit = RUN.includes(words[0]?.text ?? "");
  if (explicit) words = skip(1);
  const [first, ...rest] = words;
  if (!first) return undefined;
  let name = first.text;
  if (!explicit) {
    if (program === "bun" && (name === "test" || name === "build")) return undefined;
    if (program !== "yarn" && NPM_SHORTHANDS.test(name)) name = "test";
    else if (isNpm ? !/^(?:start|stop|restart)$/.test(name) : OWN_COMMANDS.test(name)) return undefined;
  }
  const options = readOptions(isNpm ? args : args.slice(0, args.length - rest.length), valued);
  const chosen = texts(options.values("--workspace", "-w", "--filter", "-F", "--include", "--exclude", "--from"));
  if (options.has("-ws")) workspaces = "all";
  else if (chosen.some((glob) => glob !== "*") || options.has("--since")) workspaces = "some";
  else if (chosen.length > 0 || options.has("--workspaces", "--ws", "-r", "--recursive")) workspaces ??= "all";
  const dir = dirAfter(cwd, options.values(...PACKAGE_DIR));
  return { file: "package", names: [name], args: withoutDashes(rest), dir, workspaces, options };
}

function makeTask({ args, cwd }: Call): TaskCall {
  const options = readOptions(args, "-C --directory -f --file --makefile -I -o -W");
  const words = options.operands.filter(({ text }) => !/^\d+$/.test(text));
  return {
    file: "make",
    names: texts(words).filter((text) => !text.includes("=")),
    args: words.filter(({ text }) => text.includes("=")),
    dir: dirAfter(cwd, options.values("-C", "--directory")),
    options,
  };
}

function justTask({ args, cwd }: Call): TaskCall {
  const options = readOptions(args, "-f --justfile -d --working-directory --shell --color --dotenv-path", true);
  const [name, ...rest] = options.operands.slice(options.operands.findIndex(({ text }) => !text.includes("=")));
  const dir = dirAfter(cwd, options.values("-d", "--working-directory"));
  return { file: "just", names: name ? [name.text] : [], args: rest, dir, options };
}
