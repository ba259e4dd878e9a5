// Finds the files at or under a path that could not be had again.
import { basename, dirname, join } from "node:path";
import { displayPath, isWithin } from "../../base/within.ts";
import type { StatusEntry } from "../../git/status.ts";
import type { GuardEnv } from "./guard_env.ts";
import { isCodeInDisguise, isDisposable, isIrreplaceable, isRebuildable } from "./recoverability.ts";

const MAX_LISTED = 2000;
const IGNORED_DEPTH = 3;
const MAX_IN_IGNORED_FOLDER = 100;
/** Tools mark the folders that they can fill again. */
const MARKS_OUTPUT = /^(?:CACHEDIR\.TAG|pyvenv\.cfg|CMakeCache\.txt)$/;

export interface AtRiskFile {
  path: string;
  /** `history` is a file inside `.git`. `unversioned`: there is no git to ask. */
  kind: "changed" | "untracked" | "ignored" | "history" | "unversioned";
  /** Git's two letters. */
  code: string;
  base: string;
  /** Ignored, and of no known kind. It may go by name, but not in a sweep. */
  swept?: boolean;
  /** The inner repo that it is in. The outer one's commands do not reach there. */
  tree?: string;
}

/** What could be lost at or under the real path `path`. */
export function atRiskUnder(path: string, guardEnv: GuardEnv): AtRiskFile[] {
  if (!guardEnv.kind(path)) return [];
  const top = guardEnv.gitTopLevel(path);
  const inner = displayPath(path, top ?? guardEnv.root);
  if (/(?:^|\/)\.git(?:\/|$)/.test(inner)) {
    return /\.lock$|\.git\/(?:hooks|info)\/|_(?:MSG|EDITMSG)$/.test(inner) ? [] : [atRiskFile(path, "history")];
  }
  // A repo inside build output, as a fetched dependency is, goes with it.
  const isInner = top !== undefined && top !== guardEnv.root && isWithin(top, guardEnv.root);
  if (isInner && isDisposable(`${displayPath(top, guardEnv.root)}/`) && guardEnv.kind(join(top, ".git")) === "folder") {
    return [];
  }
  const entries = top && guardEnv.status(top, top, [`:(literal)${inner}`]);
  if (!entries) return unversioned(path, top ?? guardEnv.root, guardEnv);
  const isFolder = guardEnv.kind(path) === "folder";
  // Git names the ignored folder that the target is in.
  const known = entries.map((entry) =>
    entry.code === "!!" && inner.startsWith(entry.path) ? { ...entry, path: isFolder ? `${inner}/` : inner } : entry
  ).flatMap((entry) => atRiskOf(entry, top, guardEnv));
  const files = withInnerTrees(known, top, path, guardEnv);
  if (path === top) return [...historyIn(top, guardEnv), ...isInner ? withoutCopies(files, top, guardEnv) : files];
  const isSweep = files.some(({ swept }) => swept) &&
    guardEnv.git(top, "ls-files", "--", `:(literal)${inner}`)?.some((name) => !/(?:^|\/)\.(?:git|keep)\w*$/.test(name));
  return isSweep === false ? files.filter(({ swept }) => !swept) : files;
}

/** What could be lost under git `pathspecs`. Undefined when git cannot tell. */
export function atRiskInRepo(
  top: string,
  cwd: string,
  pathspecs: readonly string[],
  guardEnv: GuardEnv,
): AtRiskFile[] | undefined {
  return guardEnv.status(top, cwd, pathspecs)?.flatMap((entry) => atRiskOf(entry, top, guardEnv));
}

/** What goes with a whole inner repo, a submodule or a linked worktree. */
export function atRiskInTree(tree: string, guardEnv: GuardEnv): AtRiskFile[] {
  const files = atRiskInRepo(tree, tree, [], guardEnv) ?? unversioned(tree, tree, guardEnv);
  const hasOwnCommits = (): boolean =>
    guardEnv.git(tree, "rev-list", "-1", "--branches", "--not", "--remotes")?.length !== 0;
  const history = guardEnv.kind(join(tree, ".git")) === "folder" && hasOwnCommits() ? historyIn(tree, guardEnv) : [];
  const below = guardEnv.linkedTrees(tree).filter((other) => isWithin(other, tree));
  return [...history, ...withoutCopies(files, tree, guardEnv), ...below.flatMap((one) => atRiskInTree(one, guardEnv))]
    .map((file) => ({ tree, ...file }));
}

/** Git's status does not look into the submodules and worktrees under `path`. */
function withInnerTrees(files: AtRiskFile[], top: string, path: string, guardEnv: GuardEnv): AtRiskFile[] {
  const trees = guardEnv.kind(path) === "folder"
    ? guardEnv.linkedTrees(top).filter((tree) => isWithin(tree, path))
    : [];
  return [
    ...files.filter((file) => !trees.some((tree) => isWithin(file.path, tree))),
    ...trees.flatMap((tree) => atRiskInTree(tree, guardEnv)),
  ];
}

export function atRiskFile(path: string, kind: AtRiskFile["kind"], code = "", base = ""): AtRiskFile {
  return { path, kind, code, base };
}

function historyIn(top: string, guardEnv: GuardEnv): AtRiskFile[] {
  const isOwn = guardEnv.kind(join(top, ".git")) === "folder";
  return isOwn ? ["HEAD", "index"].map((name) => atRiskFile(join(top, ".git", name), "history")) : [];
}

/** A worktree's ignored files are mostly made by its set-up, or are copies of the main one's. */
function withoutCopies(files: AtRiskFile[], tree: string, guardEnv: GuardEnv): AtRiskFile[] {
  return files.filter(({ path, kind, swept }) =>
    kind !== "ignored" || !(swept || guardEnv.kind(path) === "link" || path.endsWith(".local.json") ||
      (tree !== guardEnv.root && guardEnv.isCopy(path, join(guardEnv.root, displayPath(path, tree)))))
  );
}

function atRiskOf({ path: name, code, base }: StatusEntry, top: string, guardEnv: GuardEnv): AtRiskFile[] {
  const path = join(top, name.replace(/\/$/, ""));
  if (code === "!!") return atRiskAmongIgnored(name, top, guardEnv, IGNORED_DEPTH);
  if (code === "??") {
    const rebuilt = (isDisposable(name) && !isCodeInDisguise(name)) || guardEnv.isCompiledProgram(path);
    return rebuilt ? [] : [atRiskFile(path, "untracked", code)];
  }
  // A deleted file has nothing left to lose, and a lockfile is written again by its tool.
  return code === ".D" || code === "D." || isDisposable(basename(name))
    ? []
    : [atRiskFile(path, "changed", code, base)];
}

function atRiskAmongIgnored(name: string, top: string, guardEnv: GuardEnv, depth: number): AtRiskFile[] {
  const file = atRiskFile(join(top, name.replace(/\/$/, "")), "ignored", "!!");
  if (isIrreplaceable(name)) return [file];
  if (isRebuildable(name)) return [];
  if (!name.endsWith("/")) {
    return guardEnv.kind(file.path) === "link" || guardEnv.isCompiledProgram(file.path)
      ? []
      : [{ ...file, swept: true }];
  }
  if (guardEnv.kind(join(file.path, ".git"))) return atRiskInTree(file.path, guardEnv);
  const names = guardEnv.list(file.path);
  if (names.some((inner) => MARKS_OUTPUT.test(inner))) return [];
  if (depth === 0) return names.length > 0 ? [{ ...file, swept: true }] : [];
  return names.slice(0, MAX_IN_IGNORED_FOLDER).flatMap((inner) =>
    atRiskAmongIgnored(name + inner, top, guardEnv, names.length > MAX_IN_IGNORED_FOLDER ? 0 : depth - 1)
  );
}

function unversioned(path: string, root: string, guardEnv: GuardEnv): AtRiskFile[] {
  const found: AtRiskFile[] = [];
  const queue = [guardEnv.kind(path) === "folder" ? `${path}/` : path];
  for (const next of queue) {
    const real = join(dirname(next), basename(next));
    if (real !== root && isDisposable(displayPath(real, isWithin(real, root) ? root : dirname(path)))) continue;
    if (!next.endsWith("/")) found.push(atRiskFile(real, "unversioned"));
    else if (queue.length < MAX_LISTED) queue.push(...guardEnv.list(real).map((name) => `${real}/${name}`));
  }
  return found;
}
