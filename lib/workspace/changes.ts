// Reads the stored changes.
import { type Content, sameContent } from "../model/content.ts";
import type { Change } from "../model/workspace.ts";

/** What a run of changes did to one file, in all. */
export interface NetChange {
  path: string;
  tree: string;
  before: Content;
  after: Content;
  ignored?: boolean;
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
