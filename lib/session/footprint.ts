import type { StoredCall } from "../store/calls.ts";
import { gitTopLevel, realPath } from "../base/project_root.ts";
import { fingerprint } from "../base/fingerprint.ts";

const MAX_FOLDERS = 8;

/** What a tool call may change. */
export interface Footprint extends Pick<StoredCall, "kind" | "trees" | "paths"> {
  /** It changes something that no look at the project's files would show. */
  acts: boolean;
  /** Its success means that a `git push` succeeded. */
  pushes?: boolean;
}

export function pathMark(path: string): string {
  return fingerprint(path);
}

/** The project root, and the git work trees around `folders`. */
export function treesOf(folders: string[], root: string): string[] {
  const others = [...new Set(folders)].filter((folder) => folder !== root).slice(0, MAX_FOLDERS);
  return [...new Set([root, ...others.flatMap((folder) => gitTopLevel(realPath(folder)) ?? [])])];
}
