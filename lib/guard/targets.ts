import { basename, dirname, join, sep } from "node:path";
import { subcommandOf } from "../shell/effect.ts";
import { type Call, isKnown, UNKNOWN, type Word } from "../shell/model.ts";
import { readOptions } from "../shell/options.ts";
import { absolutePath } from "../shell/paths.ts";
import { displayPath } from "../system/within.ts";
import { readSearch, type Search } from "./find_expression.ts";
import { readGitCall } from "./git_call.ts";
import type { Ground } from "./ground.ts";
import { reaches } from "./patterns.ts";
import type { Stake } from "./stakes.ts";

/** The files that a word stands for: one path, or some of what is under it. */
export interface Target {
  /** Real and absolute. */
  path: string;
  /** Set when only some of the files under `path` are meant. */
  selects?(stake: Stake): boolean;
  /** The patterns that select them, as far as names do. */
  names?: string[];
}

/** Programs that pass on some of the names that they are fed. */
const FILTERS = /^(?:e?grep|rg|head|tail|sort|uniq|tr|cat|tee|shuf)$/;

/**
 * What `word` names, for a call that runs here. Undefined when that cannot be known. Without `throughLink`, a link
 * that is the last component is itself the target, as it is for `rm`.
 */
export function targetsOf(
  word: Word,
  cwd: string | undefined,
  ground: Ground,
  throughLink: boolean,
): Target[] | undefined {
  if (word.text === "") return [];
  if (word.from && new RegExp(`^${UNKNOWN}(?:/|$)`).test(word.text)) return listedBy(word.from, ground);
  const path = pathOf(word.text, cwd, ground);
  if (path === undefined) return undefined;
  const components = path.split(sep);
  const open = components.findIndex((name) => !isKnown(name) || (word.glob && /[*?[]|[+@!]\(/.test(name)));
  if (open < 0) {
    // What is no link is resolved too: where case is ignored, that gives the spelling that git and our rules know.
    const follows = throughLink || /[\\/]\.?$/.test(word.text) || ground.kind(path) !== "link";
    return [{ path: follows ? ground.real(path) : join(ground.real(dirname(path)), basename(path)) }];
  }
  const dir = ground.real(components.slice(0, open).join(sep) + sep);
  const glob = components.slice(open);
  const deep = glob.indexOf("**");
  const selects = ({ path: file }: Stake): boolean => {
    const names = displayPath(file, dir).split("/");
    return deep < 0 ? reaches(glob, names) : names.some((_, at) => reaches(glob.slice(deep + 1), names.slice(at)));
  };
  return [{ path: dir, selects, names: [glob.find((name) => name !== "**") ?? "*"] }];
}

export function searchTargets(call: Call, ground: Ground, removesFolders: boolean): Target[] | undefined {
  const search = readSearch(call);
  const starts = search.starts.map((start) =>
    targetsOf(start, call.cwd, ground, true)?.map(({ path, selects }): Target => ({
      path,
      names: search.names,
      selects: selects ?? ((stake) => searchReaches(search, start.text, displayPath(stake.path, path), removesFolders)),
    }))
  );
  return starts.includes(undefined) ? undefined : starts.flat() as Target[];
}

/** `link/..` is the folder above where the link leads, which no work on the string alone can tell. */
function pathOf(text: string, cwd: string | undefined, ground: Ground): string | undefined {
  const [, before, after] = /^(.*?[^./\\][\\/])(\.\.(?:[\\/].*)?)$/s.exec(text) ?? [];
  const through = before && isKnown(before) && absolutePath(before, cwd);
  return through ? absolutePath(after!, ground.real(through)) : absolutePath(text, cwd);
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

/** The files that a call may print. */
function listedBy(call: Call, ground: Ground): Target[] | undefined {
  const { program, args, cwd, stdin } = call;
  const under = (words: Word[]): Target[] | undefined => {
    const lists = (words.length > 0 ? words : [{ text: "*", glob: true }]).map((word) =>
      targetsOf(word, cwd, ground, true)
    );
    return lists.includes(undefined) ? undefined : lists.flat() as Target[];
  };
  if (program === "find") {
    return searchTargets(
      call,
      ground,
      !args.some(({ text }, at) => text === "f" && args[at - 1]?.text === "-type"),
    );
  }
  if (program === "ls") return under(readOptions(args).operands);
  if (FILTERS.test(program) && stdin?.from) return listedBy(stdin.from, ground);
  if (/^(?:e?grep|rg)$/.test(program)) return under(readOptions(args, "--include --exclude -g -t").operands.slice(1));
  if (program !== "git" || !["ls-files", "diff", "status"].includes(subcommandOf(call)[0] ?? "")) return undefined;
  const { dir, options, subcommand } = readGitCall(call);
  const listed = options(" ");
  const kinds: Stake["kind"][] = subcommand === "status"
    ? ["changed", "untracked"]
    : !listed.has("-o", "--others")
    ? ["changed"]
    : listed.has("-i", "--ignored")
    ? ["ignored"]
    : ["untracked"];
  return dir === undefined
    ? undefined
    : [{ path: ground.real(dir), selects: ({ kind }) => kinds.includes(kind) && !listed.has("-d", "--deleted") }];
}
