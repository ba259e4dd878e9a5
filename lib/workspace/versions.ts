// How the files that a call names stand just before it and just after.
import { isWithin } from "../base/within.ts";
import type { Footprint, Version } from "../model/workspace.ts";
import { keepEditCopy } from "../store/edit_copies.ts";
import { changeTime, type Found, stampOf, statFile } from "./stamps.ts";

/** For all the files of one event. */
const MAX_COPY_BYTES = 10 * 1024 * 1024;

export function versionOf(path: string, stats: Found = statFile(path)): Version {
  // Where a file system keeps no time of birth, a move at least leaves the modification time alone.
  const born = typeof stats === "string" ? undefined : stats.birthtimeMs || stats.mtimeMs;
  return { stamp: stampOf(stats), at: changeTime(path, stats), born };
}

/** With a `stateDir`, each file is copied there. */
export function versionsOf(footprint: Footprint, stateDir: string | undefined): Version[] {
  let budget = MAX_COPY_BYTES;
  return footprint.paths.map((path) => {
    const stats = statFile(path);
    const version = versionOf(path, stats);
    if (
      stateDir && typeof stats !== "string" && stats.isFile() && stats.size <= budget && isUndoable(path, footprint)
    ) {
      budget -= stats.size;
      keepEditCopy(stateDir, path, version.stamp);
    }
    return version;
  });
}

/** Outside the work trees only an edit tool's files are followed, and not those in a scratch folder. */
export function isUndoable(path: string, { kind, trees, acts }: Footprint): boolean {
  return trees.some((tree) => isWithin(path, tree)) || (kind === "edit" && acts === true);
}
