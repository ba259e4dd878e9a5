// Reads the stored changes.
import { type Content, sameContent } from "../model/content.ts";
import type { Change, Ground } from "../model/workspace.ts";

/** What a run of changes did to one file, in all. */
export interface NetChange {
  path: string;
  tree: string;
  before: Content;
  after: Content;
  ignored?: boolean;
}

/** Undefined for a change that the session cannot have made. Stores from before 0.3.0 name no ground. */
export function groundOf({ owner, ground, call, mixed, byEditTool }: Change): Ground | undefined {
  if (owner === "own") return mixed ? "unclear" : ground ?? (byEditTool ? "named" : "inferred");
  return call && (owner === "unclear" || owner === "runner") ? "unclear" : undefined;
}

/** Whether undo may take it back. */
export function isOwnWork(change: Change): boolean {
  return change.owner === "own" && groundOf(change) !== "unclear";
}

/** Why a change on unclear ground is not put down to the session. */
export function doubtAbout({ owner, mixed }: Change): string {
  if (mixed) return "someone else wrote to it too, and the two cannot be told apart";
  return owner === "runner" ? "it changed during a build, a test run or a commit" : "it is not clear who changed it";
}

/** What the session itself did to each file over these changes, without those that it put back. Sorted by path. */
export function ownNetChanges(changes: readonly Change[], withIgnored = false): NetChange[] {
  const net = new Map<string, NetChange>();
  for (const { path, tree, before, after, owner, ignored } of changes) {
    if (owner === "own" && (withIgnored || !ignored)) {
      net.set(path, { path, tree, before: net.get(path)?.before ?? before, after, ignored });
    }
  }
  return [...net.values()].filter(({ before, after }) => !sameContent(before, after))
    .sort((a, b) => a.path < b.path ? -1 : 1);
}

export function changesAfter(changes: readonly Change[], scan: number): Change[] {
  return changes.filter((change) => change.scan > scan);
}
