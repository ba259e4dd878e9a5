import { readFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { entriesIn, statOf } from "../base/disk.ts";
import { realPath } from "../base/project_root.ts";
import { isWithin } from "../base/within.ts";
import { commonGitDir } from "./run_git.ts";

/** Whether the work tree `tree` lies in the project, or is another worktree of its repo. */
export function belongsToProject(tree: string, root: string): boolean {
  if (isWithin(tree, root)) return true;
  const [shared, ours] = [commonGitDir(tree), commonGitDir(root)];
  return shared !== undefined && ours !== undefined && realPath(shared) === realPath(ours);
}

/** The linked worktrees and the submodules of the repo at `top` that are checked out. Starts no process. */
export function linkedTrees(top: string): string[] {
  const read = (file: string): string => statOf(file)?.isFile() ? readFileSync(file, "utf8") : "";
  const records = join(commonGitDir(top) ?? top, "worktrees");
  const worktrees = entriesIn(records).map(({ name }) => join(records, name))
    .map((record) => dirname(resolve(record, read(join(record, "gitdir")).trim())));
  const submodules = read(join(top, ".gitmodules")).matchAll(/^\s*path\s*=\s*"?(.+?)"?\s*$/gm);
  return [...worktrees, ...Array.from(submodules, ([, name]) => join(top, name!))].map(realPath)
    .filter((tree) => tree !== top && statOf(join(tree, ".git")));
}

/** The checkout that a worktree belongs to. */
export function mainTreeOf(tree: string): string {
  try {
    const shared = commonGitDir(tree);
    return shared === undefined ? tree : realPath(basename(shared) === ".git" ? dirname(shared) : shared);
  } catch {
    // The folder is gone, and stands for itself.
    return tree;
  }
}
