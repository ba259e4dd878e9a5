// Reads the files that git's status, or a walk, has listed.
import { join } from "node:path";
import { isPreciousFile } from "../base/precious_files.ts";
import { contentInGit, type StatusEntry } from "../git/status.ts";
import type { UnreportedFile } from "../git/unreported.ts";
import { ABSENT, type Content, sameContent } from "../model/content.ts";
import type { FileState, Snapshot } from "../model/workspace.ts";
import { isByProduct } from "./by_products.ts";
import { MEGABYTE } from "./checkpoint.ts";
import type { OnDisk, ReadFile } from "./read_file.ts";

const MAX_IGNORED_BYTES = 2 * MEGABYTE;

/** Whether a scan reads it. An inner repo is a tree of its own, and most ignored files can be rebuilt. */
export function isWatched({ path, code }: StatusEntry): boolean {
  return !path.endsWith("/") && (code !== "!!" || (isPreciousFile(path) && !isByProduct(path, false)));
}

export function readEntry(tree: string, entry: StatusEntry, old: FileState | undefined, read: ReadFile): FileState {
  const { path: name, code, base, baseMode } = entry;
  const ignored = code === "!!" || undefined;
  // Git calls a file deleted when its folder has become a link, through which we would still find one.
  const now: OnDisk = code[1] === "D"
    ? (old?.content.kind === "absent" ? old : { content: ABSENT, stamp: "absent" })
    : read(join(tree, name), old, {
      disposable: () => isByProduct(name, base !== ""),
      maxBytes: ignored && MAX_IGNORED_BYTES,
    });
  const state = withBase(now, contentInGit(base, baseMode), old);
  return state.ignored === ignored ? state : { ...state, ignored };
}

/** `sameHead`: the tree is on the commit that it was on in `last`. */
export function snapshotOf(
  tree: string,
  entries: StatusEntry[],
  unreported: UnreportedFile[],
  last: Snapshot | undefined,
  sameHead: boolean,
  read: ReadFile,
): Snapshot {
  const files: Snapshot = new Map();
  for (const entry of entries) {
    // A file that was taken out of the index is listed twice, and only its first entry knows HEAD.
    if (!files.has(entry.path)) files.set(entry.path, readEntry(tree, entry, last?.get(entry.path), read));
  }
  for (const { name, id, why } of unreported) {
    const [old, listed] = [last?.get(name), files.get(name)];
    const now = listed ?? read(join(tree, name), old);
    // Behind a filter, only an earlier look at the disk tells what the unchanged file holds.
    const unchanged = !listed ? now.content : old && sameHead ? old.base : listed.base;
    const base = why === "filtered" ? unchanged : listed?.base ?? contentInGit(id);
    files.set(name, withBase(now.stamp === old?.stamp && now.checkpointed === old.checkpointed ? old : now, base, old));
  }
  return files;
}

/** Keeps the old object for a file that is the same, which tells the store that there is nothing to write. */
export function withBase(now: OnDisk, base: Content, old: FileState | undefined): FileState {
  return now === old && sameContent(old.base, base) ? old : { ...now, base };
}
