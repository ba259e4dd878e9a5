import { basename, isAbsolute } from "node:path";
import * as v from "valibot";
import { memo } from "../base/memo.ts";
import { treeOf } from "../features/attention/location.ts";
import { mainTreeOf } from "../git/worktrees.ts";
import type { Session } from "../model/session.ts";
import { Text } from "./schemas.ts";

/** A project's or a worktree's name, or the path of its top folder. A project includes its worktrees. */
export const IN_PROJECT = { project: v.optional(Text) };

export function isInProject(project: string | undefined): (session: Session) => boolean {
  if (project === undefined) return () => true;
  const fits = memo((tree: string) =>
    [tree, mainTreeOf(tree)].some((folder) => (isAbsolute(project) ? folder : basename(folder)) === project)
  );
  return (session) => fits(session.root) || fits(treeOf(session));
}
