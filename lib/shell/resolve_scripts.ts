import { basename, dirname, join } from "node:path";
import { fishAsBash } from "./fish.ts";
import { nearestFile, tableIn } from "./manifests.ts";
import { type Call, type Dialect, isKnown, LIMITS, type Script, type ShellEnv, texts, type Word } from "./model.ts";
import { parseCommand } from "./parse.ts";
import { absolutePath } from "./paths.ts";
import { quoteWord } from "./quote.ts";
import { expandJust, expandMake, readJustfile, readMakefile, recipesFor } from "./recipes.ts";
import { talliesFailures } from "./tallies.ts";
import { type TaskCall, taskCallOf } from "./tasks.ts";
import { scriptFileOf, SHELLS } from "./wrappers.ts";

/** A text that a shell of its own runs. */
interface Step {
  text: string;
  dir: string | undefined;
  file?: string;
  positionals?: Word[];
  dialect?: Dialect;
  /** Why its failure does not fail the call. */
  ignored?: string;
}

const MAKEFILES: readonly string[] = ["GNUmakefile", "makefile", "Makefile"];
const JUSTFILES: readonly string[] = ["justfile", "Justfile", ".justfile"];
const MAX_STEPS = 500;
/** A script that is too long to parse is still read up to here, for its words and its heredocs. */
const MAX_SCRIPT_BYTES = 8 * 1024 * 1024;

/**
 * What a call runs from the project's own files: a package script, a task, a make target, a just recipe or a shell
 * script. One level deep. Empty when it names no script, or that cannot be read. `masked` in the result is
 * relative to `call`, whose own `masked` is not repeated.
 */
export function resolveScripts(call: Call, shellEnv: ShellEnv, wrappers?: readonly string[]): Script[] {
  if (call.place !== "local") return [];
  const task = taskCallOf(call);
  const steps = task ? taskSteps(task, call, shellEnv) : fileSteps(call, shellEnv);
  if (!steps) {
    const problem = `it is unreadable, or larger than ${MAX_SCRIPT_BYTES / 1024 / 1024} MB`;
    return [{ calls: [], file: absolutePath(scriptFileOf(call)![0]!.text, call.cwd), problem }];
  }
  const scripts = steps.slice(0, MAX_STEPS).map(
    ({ text, dir, file, positionals, ignored, dialect = "bash" }): Script => {
      const script = parseCommand(text, dialect, shellEnv, dir, { env: call.env, positionals, wrappers });
      if (ignored) { for (const inner of script.calls) inner.masked = ignored; }
      return {
        ...script,
        text,
        file,
        ...text.length <= LIMITS.fileCharacters && talliesFailures(text) && { tallies: true },
      };
    },
  );
  const text = steps.slice(MAX_STEPS).map((step) => step.text).join("\n");
  const problem = `it has more than ${MAX_STEPS} steps`;
  return text === "" ? scripts : [...scripts, { calls: [], text, file: steps[0]!.file, problem }];
}

function taskSteps(task: TaskCall, call: Call, shellEnv: ShellEnv): Step[] {
  const { dir } = task;
  if (dir === undefined || !isKnown(dir) || task.workspaces) return [];
  switch (task.file) {
    case "package":
      return packageSteps(task, dir, shellEnv);
    case "deno":
      return denoSteps(task, dir, shellEnv);
    case "composer":
      return composerSteps(task, dir, shellEnv);
    case "make":
      return makeSteps(task, dir, call, shellEnv);
    case "just":
      return justSteps(task, dir, shellEnv);
  }
}

function withArguments(text: string, { args }: TaskCall): string {
  return [text, ...texts(args).map(quoteWord)].join(" ");
}

function packageSteps(task: TaskCall, from: string, shellEnv: ShellEnv): Step[] {
  const file = nearestFile(from, ["package.json"], shellEnv);
  const scripts = tableIn(file?.text, "scripts");
  const [name] = task.names;
  if (typeof scripts[name!] !== "string") return [];
  return (task.options.has("--ignore-scripts") ? [name!] : [`pre${name}`, name!, `post${name}`]).flatMap((key) => {
    const text = scripts[key];
    return typeof text === "string"
      ? [{ text: key === name ? withArguments(text, task) : text, dir: file?.dir, file: file?.path }]
      : [];
  });
}

function denoSteps(task: TaskCall, from: string, shellEnv: ShellEnv): Step[] {
  const file = nearestFile(from, ["deno.json", "deno.jsonc"], shellEnv);
  const entry = tableIn(file?.text, "tasks")[task.names[0]!];
  if (!entry) return packageSteps(task, from, shellEnv);
  const { command, dependencies }: { command?: unknown; dependencies?: unknown } = typeof entry === "object"
    ? entry
    : { command: entry };
  const needed = Array.isArray(dependencies) ? dependencies.map((name) => `deno task ${quoteWord(`${name}`)}`) : [];
  return [...needed, ...typeof command === "string" ? [withArguments(command, task)] : []]
    .map((text) => ({ text, dir: file?.dir, file: file?.path }));
}

function composerSteps(task: TaskCall, dir: string, shellEnv: ShellEnv): Step[] {
  const entry = tableIn(shellEnv.read(join(dir, "composer.json")), "scripts")[task.names[0]!];
  return [entry].flat().filter((line) => typeof line === "string")
    .filter((line) => !/^@putenv |^[\w\\]+::\w+$/.test(line))
    .map((line) => ({
      text: withArguments(line.replace(/^@(?=php |composer )/, "").replace(/^@/, "composer run "), task),
      dir,
      file: join(dir, "composer.json"),
    }));
}

function recipeStep(line: string, dir: string, prelude: string, ignoresAll = false): Step {
  const marks = /^[@+\s-]*/.exec(line)![0];
  const ignored = ignoresAll || marks.includes("-") ? "the recipe ignores its failure" : undefined;
  return { text: prelude + line.slice(marks.length), dir, ignored };
}

function makeSteps({ names, args, options }: TaskCall, dir: string, call: Call, shellEnv: ShellEnv): Step[] {
  if (options.has("-n", "--dry-run", "--just-print", "--recon", "-q", "--question", "-t", "--touch")) return [];
  const named = options.value("-f", "--file", "--makefile")?.text;
  const [path, text] = (named ? [named] : MAKEFILES).map((name) => absolutePath(name, dir) ?? "")
    .map((path) => [path, shellEnv.read(path)]).find(([, text]) => text !== undefined) ?? [];
  if (text === undefined) return [];
  const given = texts(args).map((arg): [string, string] => [arg.split("=", 1)[0]!, arg.slice(arg.indexOf("=") + 1)]);
  const file = readMakefile(text, new Map(given));
  const { recipes, variables } = file;
  const first = variables.get(".DEFAULT_GOAL") ?? [...recipes.keys()].find((name) => !/^\.|%/.test(name)) ?? "";
  const shell = `${variables.get("SHELL")} ${variables.get(".SHELLFLAGS")}`;
  const prelude = (/pipefail/.test(shell) ? "set -o pipefail; " : "") + (/ -[a-z]*e/.test(shell) ? "set -e; " : "");
  const ignoresAll = recipes.get(".IGNORE")?.needs.length === 0 || options.has("-i", "--ignore-errors") ||
    /^i|(?:^|\s)(?:-[a-z]*i|--ignore-errors)/.test(`${call.env.MAKEFLAGS ?? ""} ${variables.get("MAKEFLAGS") ?? ""}`);
  return recipesFor(names.length > 0 ? names : [first], file).flatMap(([name, { lines }]) => {
    const expanded = lines.map((line, at) =>
      at < MAX_STEPS ? expandMake(line.replaceAll("$@", name), variables) : line
    );
    const joined = recipes.has(".ONESHELL")
      ? [expanded.map((line, index) => index === 0 ? line : line.replace(/^[@+-]+/, "")).join("\n")]
      : expanded;
    return joined.map((line) => ({ ...recipeStep(line, dir, prelude, ignoresAll), file: path }));
  });
}

function justSteps({ names, args, options }: TaskCall, from: string, shellEnv: ShellEnv): Step[] {
  if (options.has("-n", "--dry-run", "-l", "--list", "-s", "--show", "--summary", "--dump", "--evaluate")) return [];
  const named = options.value("-f", "--justfile")?.text;
  const found = nearestFile(from, named ? [named] : JUSTFILES, shellEnv);
  if (!found) return [];
  const file = readJustfile(found.text);
  const [target = [...file.recipes.keys()][0] ?? ""] = names;
  // After a recipe with no parameters come more recipes.
  const more = file.recipes.get(target)?.parameters.length === 0 ? texts(args) : [];
  const prelude = file.variables.get("set shell")?.includes("pipefail") ? "set -o pipefail; " : "";
  return recipesFor([target, ...more], file).flatMap(([name, recipe]) => {
    const given = name === target ? texts(args).map(quoteWord) : [];
    const lines = recipe.lines.map((line) => expandJust(line, recipe, given, file));
    if (!lines[0]?.startsWith("#!")) {
      return lines.map((line) => ({ ...recipeStep(line, found.dir, prelude), file: found.path }));
    }
    const text = asShellScript(lines.join("\n"), true);
    return text === undefined ? [] : [{ text, dir: found.dir, file: found.path }];
  });
}

/** Undefined for a script that is there, but cannot be read. */
function fileSteps(call: Call, shellEnv: ShellEnv): Step[] | undefined {
  const positionals = scriptFileOf(call);
  const path = positionals?.[0] && absolutePath(positionals[0].text, call.cwd);
  if (!path || !isKnown(path)) return [];
  // Any other large file is most likely a compiled program.
  const isScript = SHELLS.includes(call.program) || /\.(?:(?:ba|z|fi)?sh|ps1)$/i.test(path);
  const content = shellEnv.read(path, isScript ? MAX_SCRIPT_BYTES : undefined);
  if (content === undefined) return isScript && shellEnv.list(dirname(path)).includes(basename(path)) ? undefined : [];
  const step = { text: content, dir: call.cwd, file: path, positionals };
  if (/\.ps1$/i.test(path)) return [{ ...step, dialect: "powershell" }];
  if (call.program === "fish" || path.endsWith(".fish") || /^#!.*\bfish\b/.test(content)) {
    return [content.length > LIMITS.fileCharacters ? step : { ...step, text: fishAsBash(content) }];
  }
  const text = asShellScript(content, positionals![0]!.text === call.path);
  if (text === undefined) return [];
  const flags = texts(call.args.slice(0, Math.max(0, call.args.length - positionals!.length))).join(" ");
  return [{ ...step, text: /^-[a-z]*[eo]/.test(flags) ? `set ${flags}\n${text}` : text }];
}

/** Undefined for a file in another language. The flags in a first line count only when the file is run `directly`. */
function asShellScript(text: string, directly: boolean): string | undefined {
  if (text.includes("\0")) return undefined;
  if (!directly || !text.startsWith("#!")) return text;
  const shell = /^#!.*\b(?:ba|z|da|k|a)?sh\b(.*)/.exec(text);
  return shell ? (shell[1]!.includes("-") ? `set ${shell[1]}\n${text}` : text) : undefined;
}
