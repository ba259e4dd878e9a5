// Where an agent works, and the names that this gives it.
import { gitTopLevel, realPath } from "../../base/project_root.ts";
import { mainTreeOf } from "../../git/worktrees.ts";
import type { Session } from "../../model/session.ts";

/** Its project's folder, or the worktree of that repo which it has moved into. */
export function treeOf({ root, attention: { cwd } }: Session): string {
  const tree = cwd === undefined ? root : gitTopLevel(realPath(cwd)) ?? root;
  return tree === root || mainTreeOf(tree) === mainTreeOf(root) ? tree : root;
}
