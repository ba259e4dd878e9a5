// How files stand once a line's own earlier steps have run. Git's status knows only how they stood before the line.
import { basename, join, sep } from "node:path";
import { isWithin } from "../../base/within.ts";
import { type Call, isKnown, texts, type Word } from "../../shell/model.ts";
import { type Options, readOptions } from "../../shell/options.ts";
import { absolutePath } from "../../shell/paths.ts";
import { type AtRiskFile, atRiskFile, atRiskUnder } from "./at_risk.ts";
import { fileEffectsOf } from "./file_effects.ts";
import { readGitCall } from "../../shell/git_call.ts";
import type { GuardEnv } from "./guard_env.ts";
import { fits } from "./patterns.ts";
import type { Context } from "./rule.ts";
import { isSurelyAll, type Target, targetsOf } from "./targets.ts";

export const GIT_VALUED = "-m --message -F --file -C -c --author --date --fixup --squash --source";

/** A git call of the line, in the repo that is asked about. */
interface GitStep {
  subcommand: string;
  options: Options;
  dir: string;
}

/** Where steps can bring in files that the status does not list: the repo, and which of its paths are asked about. */
export interface Scope {
  top: string;
  covers(path: string): boolean;
}

/** Leaves out what was stashed, committed, copied or moved to safety, and changes what was staged or exposed. */
export function afterEarlierSteps(listed: AtRiskFile[], { earlier, guardEnv }: Context, scope?: Scope): AtRiskFile[] {
  if (earlier.length === 0 || (listed.length === 0 && !scope)) return listed;
  const top = scope?.top ?? guardEnv.repoAround(listed[0]!.path);
  const inner = listed.filter(({ tree }) => tree);
  let files = listed.filter(({ tree }) => !tree);
  const stashes: AtRiskFile[][] = [];
  const copied: Target[] = [];
  const changedBetween = (from: string, to: string): AtRiskFile[] =>
    (scope && guardEnv.git(scope.top, "diff-tree", "-r", "--name-only", from, to, "--") || [])
      .map((name) => atRiskFile(join(top!, name), "changed", ".M"))
      .filter(({ path }) => scope!.covers(path) && !files.some((file) => file.path === path));

  for (const call of earlier) {
    if (call.place !== "local") continue;
    if (/^(?:cp|mv|rsync)$/.test(call.program)) {
      copied.push(...call.args.every(isSurelyAll) ? sourcesOf(call, guardEnv) : []);
    }
    const step = gitStepOf(call, top, guardEnv);
    if (dropsIgnoreRules(call, step)) {
      files = files.map((file) => file.kind === "ignored" ? { ...file, kind: "untracked" } : file);
    }
    if (!step) continue;
    const [first = "push", which = "stash@{0}"] = texts(step.options.operands);
    if (step.subcommand !== "stash") {
      files = afterGitStep(files, step);
      if (undoesCommits(step, top!, guardEnv)) files = [...files, ...changedBetween(first, "HEAD")];
    } else if (first === "pop" || first === "drop") {
      files = [...files, ...stashes.pop() ?? changedBetween(`${stashName(which)}^`, stashName(which))];
    } else if (first === "clear") files = [...files, ...stashes.splice(0).flat()];
    else if (isStashPush(step.options)) {
      const taken = new Set(stashedBy(files, step.options, step.dir));
      stashes.push([...taken]);
      files = files.filter((file) => !taken.has(file));
    }
  }
  return [...files, ...inner].filter((file) => !copied.some((source) => holds(source, file)));
}

/** What earlier steps of the line moved to the target or under it. */
export function movedInto({ path, selects }: Target, { earlier, guardEnv }: Context): AtRiskFile[] {
  return earlier.map(asMove).flatMap((call, at) => {
    const to = /^(?:mv|cp)$/.test(call.program) && call.place === "local" && destinationOf(call, guardEnv);
    if (!to || (call.program === "cp" && !losesOriginal(call, earlier.slice(at + 1)))) return [];
    const moved = sourcesOf(call, guardEnv).filter((from) => guardEnv.zone(from.path) === "project")
      .filter((from) => isWithin(to, path) || isWithin(path, join(to, from.selects ? "" : basename(from.path))))
      .flatMap((from) => atRiskUnder(from.path, guardEnv).filter((file) => holds(from, file) && !file.swept));
    const landsAt = (file: AtRiskFile): string => join(to, basename(file.path));
    const reached = moved.filter((file) =>
      !isWithin(to, path)
        ? file.path.split(sep).includes(basename(path))
        : !selects || selects({ ...file, path: landsAt(file) }) || selects({ ...file, path: to })
    );
    // A later step may have moved or copied it on.
    const movedOn = earlier.slice(at + 1).filter(({ program }) => /^(?:cp|mv|rsync)$/.test(program))
      .filter((later) => !isWithin(destinationOf(later, guardEnv) ?? path, path))
      .flatMap((later) => sourcesOf(later, guardEnv));
    return movedOn.some((source) => isWithin(to, source.path)) ? [] : reached;
  });
}

function asMove(call: Call): Call {
  return call.program === "git" && call.args[0]?.text === "mv"
    ? { ...call, program: "mv", args: call.args.slice(1) }
    : call;
}

/** A copy whose original is then deleted is a move. */
function losesOriginal({ args, cwd }: Call, later: readonly Call[]): boolean {
  const originals = readOptions(args).operands.slice(0, -1).flatMap(({ text }) => absolutePath(text, cwd) ?? []);
  return later.some((call) =>
    fileEffectsOf(call).some(({ kind, target }) => {
      const deleted = kind === "delete" && absolutePath(target.text, call.cwd);
      return deleted && originals.some((path) => isWithin(path, deleted));
    })
  );
}

export function isStashPush(options: Options): boolean {
  const [first] = options.operands;
  return !first || options.afterDashes.includes(first) || ["push", "save"].includes(first.text);
}

export function stashedBy(files: readonly AtRiskFile[], options: Options, dir: string): AtRiskFile[] {
  const paths = options.operands[0]?.text === "push" ? options.operands.slice(1) : options.afterDashes;
  const all = options.has("-a", "--all");
  return files.filter(({ path, kind, code }) =>
    (paths.length === 0 || isNamed(path, paths, dir)) &&
    (kind === "changed"
      ? !options.has("-S", "--staged") || code[0] !== "."
      : kind === "untracked"
      ? all || options.has("-u", "--include-untracked")
      : kind === "ignored" && all)
  );
}

export function committedBy(files: readonly AtRiskFile[], options: Options, dir: string): AtRiskFile[] {
  const { operands } = options;
  const takesIndex = operands.length === 0 ? !options.has("-o", "--only") : options.has("-i", "--include");
  return files.filter(({ path, kind, code }) =>
    kind === "changed" &&
    (options.has("-a", "--all") || isNamed(path, operands, dir) || (takesIndex && code[0] !== "."))
  );
}

export function stashName(text: string): string {
  return /^\d+$/.test(text) ? `stash@{${text}}` : text;
}

/** Whether git pathspecs name this path. One that we cannot know may name any. */
export function isNamed(path: string, pathspecs: readonly Word[], dir: string): boolean {
  const names = (text: string): boolean => {
    const spec = /^:\/?$/.test(text) ? undefined : absolutePath(text, dir);
    return spec === undefined || isWithin(path, spec) || (/[*?[\ue000]/.test(text) && fits(`${spec}*`, path));
  };
  const EXCLUDE = /^:(?:[!^]|\(exclude\))/;
  const { true: excluded = [], false: included = [] } = Object.groupBy(
    texts(pathspecs),
    (text) => `${EXCLUDE.test(text)}`,
  );
  return pathspecs.length > 0 && (included.length === 0 || included.some(names)) &&
    !excluded.some((text) => isKnown(text) && names(text.replace(EXCLUDE, "")));
}

export function sourcesOf({ args, cwd }: Call, guardEnv: GuardEnv): Target[] {
  const options = readOptions(args, "-t --target-directory --exclude --include");
  const words = options.has("-t", "--target-directory") ? options.operands : options.operands.slice(0, -1);
  return words.flatMap((word) => targetsOf(word, cwd, guardEnv, false) ?? []);
}

export function holds({ path, selects }: Target, file: AtRiskFile): boolean {
  return isWithin(file.path, path) && (selects?.(file) ?? true);
}

function destinationOf({ args, cwd }: Call, guardEnv: GuardEnv): string | undefined {
  const options = readOptions(args, "-t --target-directory");
  const path = absolutePath((options.value("-t", "--target-directory") ?? options.operands.at(-1))?.text ?? "", cwd);
  return path && guardEnv.real(path);
}

function gitStepOf(call: Call, top: string | undefined, guardEnv: GuardEnv): GitStep | undefined {
  if (call.program !== "git" || !top) return undefined;
  const { subcommand, options, dir } = readGitCall(call);
  if (!dir || guardEnv.repoAround(guardEnv.real(dir)) !== top) return undefined;
  return { subcommand, options: options(GIT_VALUED), dir: guardEnv.real(dir) };
}

function afterGitStep(files: AtRiskFile[], { subcommand, options, dir }: GitStep): AtRiskFile[] {
  if (options.has("--dry-run") || (subcommand === "add" && options.has("-n", "-N", "-p"))) return files;
  const { operands } = options;
  if (subcommand === "commit") {
    const taken = new Set(committedBy(files, options, dir));
    const isWhole = options.has("-a", "--all") || operands.length > 0;
    return files.flatMap((file) =>
      !taken.has(file) ? file : isWhole || file.code[1] === "." ? [] : { ...file, code: ".M" }
    );
  }
  const change = (paths: Word[], to: (file: AtRiskFile) => Partial<AtRiskFile> | false): AtRiskFile[] =>
    files.map((file) => paths.length === 0 || isNamed(file.path, paths, dir) ? { ...file, ...to(file) } : file);
  if (subcommand === "add" || subcommand === "stage") {
    const takesNew = (kind: string): boolean =>
      !options.has("-u", "--update") && (kind === "untracked" || (kind === "ignored" && options.has("-f", "--force")));
    return change(
      operands,
      ({ kind, code }) =>
        kind === "changed"
          ? { code: code[0] === "A" ? "A." : "M." }
          : takesNew(kind) && { kind: "changed", code: "A." },
    );
  }
  const untracks = subcommand === "rm" && options.has("--cached");
  const unstages = subcommand === "reset"
    ? !options.has("--soft", "--hard")
    : subcommand === "restore" && options.has("-S", "--staged");
  if (!untracks && !unstages) return files;
  const paths = subcommand === "reset" && isRevision(operands[0], options) ? operands.slice(1) : operands;
  return change(
    paths,
    ({ kind, code }) =>
      kind === "changed" && (untracks || code[0] === "A" ? { kind: "untracked", code: "??" } : { code: ".M" }),
  );
}

function isRevision(word: Word | undefined, options: Options): boolean {
  return word !== undefined && !options.afterDashes.includes(word) &&
    /^(?:HEAD|@|[0-9a-f]{7,40}$|(?:origin|upstream)\/|main$|master$)|[~^]\d*$/.test(word.text);
}

/** A reset that keeps the files turns the commits that it leaves into uncommitted changes. */
function undoesCommits({ subcommand, options }: GitStep, top: string, guardEnv: GuardEnv): boolean {
  const [target, ...paths] = options.operands;
  if (subcommand !== "reset" || options.has("--hard") || paths.length > 0 || !isRevision(target, options)) return false;
  const left = isKnown(target!.text) &&
    guardEnv.git(top, "rev-list", "-1", "HEAD", "--not", target!.text, "--remotes", "--");
  return Boolean(left && left.length > 0);
}

/** Without its `.gitignore`, a plain `git clean` takes what was ignored. */
function dropsIgnoreRules(call: Call, step: GitStep | undefined): boolean {
  if (step?.subcommand === "switch") return step.options.has("--orphan");
  if (step?.subcommand === "rm") {
    return !step.options.has("--cached") && isNamed(join(step.dir, ".gitignore"), step.options.operands, step.dir);
  }
  return fileEffectsOf(call).some(({ kind, target }) => kind !== "write" && basename(target.text) === ".gitignore");
}
