// Where an agent works, and the names that this gives it.
import { basename, dirname } from "node:path";
import { gitTopLevel, realPath } from "../../base/project_root.ts";
import { commonGitDir } from "../../git/run_git.ts";
import type { Session } from "../../model/session.ts";

/** Its project's folder, or the worktree of that repo which it has moved into. */
export function treeOf({ root, attention: { cwd } }: Session): string {
  const tree = cwd === undefined ? root : gitTopLevel(realPath(cwd)) ?? root;
  return tree === root || mainTreeOf(tree) === mainTreeOf(root) ? tree : root;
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
