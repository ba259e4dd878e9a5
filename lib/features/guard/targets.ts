import { basename, dirname, join, sep } from "node:path";
import { subcommandOf } from "../../shell/effect.ts";
import { foundByFd } from "../../shell/fan_out.ts";
import { type Call, isKnown, texts, UNKNOWN, type Word } from "../../shell/model.ts";
import { readOptions } from "../../shell/options.ts";
import { absolutePath } from "../../shell/paths.ts";
import { displayPath } from "../../base/within.ts";
import { readSearch, type Search } from "./find_expression.ts";
import { readGitCall } from "../../shell/git_call.ts";
import type { GuardEnv } from "./guard_env.ts";
import { fits, reaches } from "./patterns.ts";
import type { AtRiskFile } from "./at_risk.ts";

/** The files that a word stands for: one path, or some of what is under it. */
export interface Target {
  /** Real and absolute. */
  path: string;
  /** Set when only some of the files under `path` are meant. `byName`: being in a selected folder is not enough. */
  selects?(file: AtRiskFile, byName?: boolean): boolean;
  /** The patterns that select them, as far as names do. */
  names?: string[];
}

/** Each component of a path costs a look at the disk. */
const MAX_COMPONENTS = 128;
/** Programs that pass on some of the names that they are fed. */
const FILTERS = /^(?:e?grep|rg|head|tail|sort|uniq|tr|cat|tee|shuf)$/;

/**
 * What `word` names, for a call that runs here. Undefined when that cannot be known. Without `throughLink`, a link
 * that is the last component is itself the target, as it is for `rm`.
 */
export function targetsOf(
  word: Word,
  cwd: string | undefined,
  guardEnv: GuardEnv,
  throughLink: boolean,
): Target[] | undefined {
  if (word.text === "") return [];
  if (word.from && new RegExp(`^${UNKNOWN}(?:/|$)`).test(word.text)) return listedBy(word.from, guardEnv);
  const path = pathOf(word.text, cwd, guardEnv);
  if (path === undefined) return undefined;
  const components = path.split(sep);
  if (components.length > MAX_COMPONENTS) return undefined;
  const open = components.findIndex((name) => !isKnown(name) || (word.glob && /[*?[]|[+@!]\(/.test(name)));
  if (open < 0) {
    // What is no link is resolved too: where case is ignored, that gives the spelling that git and our rules know.
    const follows = throughLink || /[\\/]\.?$/.test(word.text) || guardEnv.kind(path) !== "link";
    return [{ path: follows ? guardEnv.real(path) : join(guardEnv.real(dirname(path)), basename(path)) }];
  }
  const dir = guardEnv.real(components.slice(0, open).join(sep) + sep);
  const glob = components.slice(open);
  const deep = glob.indexOf("**");
  const selects = ({ path: file }: AtRiskFile, byName = false): boolean => {
    const names = displayPath(file, dir).split("/");
    const tail = glob.slice(deep + 1);
    const meets = (rest: string[]): boolean =>
      reaches(tail, rest) && (!byName || tail.length === 0 || rest.length === tail.length);
    return deep < 0 ? meets(names) : names.some((_, at) => meets(names.slice(at)));
  };
  return [{ path: dir, selects, names: [glob.find((name) => name !== "**") ?? "*"] }];
}

export function searchTargets(call: Call, guardEnv: GuardEnv, removesFolders: boolean): Target[] | undefined {
  const search = readSearch(call);
  const starts = search.starts.map((start) =>
    targetsOf(start, call.cwd, guardEnv, true)?.map(({ path, selects }): Target => ({
      path,
      names: search.names,
      selects: selects ??
        ((file, byName) => searchReaches(search, start.text, displayPath(file.path, path), removesFolders && !byName)),
    }))
  );
  return starts.includes(undefined) ? undefined : starts.flat() as Target[];
}

/** Whether a word names all that it may name. A listing that is cut by age, size or count may leave out any file. */
export function isSurelyAll({ from }: Word): boolean {
  if (!from) return true;
  if (from.program === "find") return readSearch(from).isSure;
  return !/^(?:head|tail|shuf)$/.test(from.program) && isSurelyAll({ text: "", from: from.stdin?.from });
}

/** `link/..` is the folder above where the link leads, which no work on the string alone can tell. */
function pathOf(text: string, cwd: string | undefined, guardEnv: GuardEnv): string | undefined {
  const [, before, after] = /^(.*?[^./\\][\\/])(\.\.(?:[\\/].*)?)$/s.exec(text) ?? [];
  const through = before && isKnown(before) && absolutePath(before, cwd);
  return through ? absolutePath(after!, guardEnv.real(through)) : absolutePath(text, cwd);
}

function searchReaches(search: Search, start: string, inner: string, removesFolders: boolean): boolean {
  const names = inner === "." ? [] : inner.split("/");
  for (let depth = 0; depth <= names.length; depth++) {
    const isFolder = depth < names.length;
    const { acts, prunes } = search.visit({
      path: [start.replace(/(.)\/$/, "$1"), ...names.slice(0, depth)].join("/"),
      depth,
      isFolder,
    });
    if (acts && (!isFolder || removesFolders)) return true;
    if (prunes) return false;
  }
  return false;
}

/** What is left of a list after a search for a file ending. Any other filter may let everything through. */
function narrowed(target: Target, { program, args }: Call): Target {
  const [pattern, ...more] = texts(args).filter((text) => !/^-[Ez]$/.test(text));
  const [, ending, anchor] = /^([\w-]*\\\.[\w-]+)(\$?)$/.exec(pattern ?? "") ?? [];
  if (!/^(?:e?grep|rg)$/.test(program) || !ending || more.length > 0) return target;
  const name = `*${ending.replace("\\", "")}${anchor ? "" : "*"}`;
  return {
    ...target,
    selects: (file, byName) =>
      (target.selects?.(file, byName) ?? true) && file.path.split(sep).some((part) => fits(name, part)),
  };
}

/** The files that a call may print. */
function listedBy(call: Call, guardEnv: GuardEnv): Target[] | undefined {
  const { program, args, cwd, stdin } = call;
  const under = (words: Word[]): Target[] | undefined => {
    const lists = (words.length > 0 ? words : [{ text: "*", glob: true }]).map((word) =>
      targetsOf(word, cwd, guardEnv, true)
    );
    return lists.includes(undefined) ? undefined : lists.flat() as Target[];
  };
  if (program === "find") {
    return searchTargets(
      call,
      guardEnv,
      !args.some(({ text }, at) => text === "f" && args[at - 1]?.text === "-type"),
    );
  }
  if (program === "ls") return under(readOptions(args).operands);
  if (program === "fd" || program === "fdfind") return listedBy(foundByFd(call).from!, guardEnv);
  if (FILTERS.test(program) && stdin?.from) {
    return listedBy(stdin.from, guardEnv)?.map((target) => narrowed(target, call));
  }
  if (/^(?:e?grep|rg)$/.test(program)) {
    const options = readOptions(args, "--include --exclude --exclude-dir -g --glob -t -e");
    const only = texts(options.values("--include", "-g", "--glob")).filter((pattern) => !/^!|[/{]/.test(pattern));
    // These print files from any depth.
    return under(options.operands.slice(options.has("-e") ? 0 : 1))?.map((target) => ({
      ...target,
      selects: (file) =>
        (target.selects?.(file) ?? true) &&
        (only.length === 0 || only.some((pattern) => fits(pattern, basename(file.path)))),
    }));
  }
  if (program !== "git" || !["ls-files", "diff", "status"].includes(subcommandOf(call)[0] ?? "")) return undefined;
  const { dir, options, subcommand } = readGitCall(call);
  const listed = options(" ");
  const kinds: AtRiskFile["kind"][] = subcommand === "status"
    ? ["changed", "untracked"]
    : !listed.has("-o", "--others")
    ? ["changed"]
    : listed.has("-i", "--ignored")
    ? ["ignored"]
    : ["untracked"];
  return dir === undefined
    ? undefined
    : [{ path: guardEnv.real(dir), selects: ({ kind }) => kinds.includes(kind) && !listed.has("-d", "--deleted") }];
}
