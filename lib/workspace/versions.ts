import type { Version } from "../model/workspace.ts";
import { keepEditCopy } from "../store/edit_copies.ts";
import { changeTime, stampOf, statFile } from "./stamps.ts";

const MAX_COPY_BYTES = 1024 * 1024;

/** How the files of an edit stand. One that has changed since `copiesAfter`, the time of the last scan, is copied. */
export function versionsOf(paths: string[], stateDir: string, copiesAfter: number | undefined): Version[] {
  return paths.map((path) => {
    const stats = statFile(path);
    const version = { stamp: stampOf(stats), at: changeTime(path, stats) };
    const isSmall = typeof stats !== "string" && stats.isFile() && stats.size <= MAX_COPY_BYTES;
    if (isSmall && copiesAfter !== undefined && version.at >= copiesAfter) keepEditCopy(stateDir, path, version.stamp);
    return version;
  });
}
