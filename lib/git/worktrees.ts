import { realPath } from "../base/project_root.ts";
import { isWithin } from "../base/within.ts";
import { commonGitDir } from "./run_git.ts";

/** Whether the work tree `tree` lies in the project, or is another worktree of its repo. */
export function belongsToProject(tree: string, root: string): boolean {
  if (isWithin(tree, root)) return true;
  const [shared, ours] = [commonGitDir(tree), commonGitDir(root)];
  return shared !== undefined && ours !== undefined && realPath(shared) === realPath(ours);
}
