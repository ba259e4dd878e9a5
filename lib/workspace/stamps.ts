// What a file's size and times tell, without reading it.
import { lstatSync, type Stats } from "node:fs";
import { dirname } from "node:path";
import { codeOf } from "../base/errors.ts";
import { isRawName, onDisk } from "../base/file_names.ts";

export type Found = Stats | "absent" | "unreadable";

export function statFile(path: string): Found {
  try {
    // Deno cannot name such a file, which must not pass for its deletion.
    const missing = process.versions.deno && isRawName(path) ? "unreadable" : "absent";
    return lstatSync(onDisk(path), { throwIfNoEntry: false }) ?? missing;
  } catch (error) {
    return codeOf(error) === "ENOTDIR" ? "absent" : "unreadable";
  }
}

export function stampOf(stats: Found): string {
  return typeof stats === "string" ? stats : `${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}:${stats.mode}`;
}

/** While this stays the same, a file has not been written. */
export function stampAt(path: string): string {
  return stampOf(statFile(path));
}

/** The size and mode in a file's stamp. */
export function readStamp(stamp: string): { size: number; mode: number } {
  const [size, , , mode] = stamp.split(":").map(Number);
  return { size: size!, mode: mode! };
}

/** When a path last changed. The inode's time, which `mv` and `cp -p` cannot set back; for a deleted file, its folder's. */
export function changeTime(path: string, stats: Found = statFile(path)): number {
  if (typeof stats === "string") return dirname(path) === path ? 0 : changeTime(dirname(path));
  // Deno rounds the inode's time down to a second. The modification time, when it falls in that second, is exact.
  const { ctimeMs, mtimeMs } = stats;
  return mtimeMs > ctimeMs && mtimeMs < ctimeMs + 1000 ? mtimeMs : ctimeMs;
}

/** Moving a folder leaves the times of its files alone, so one that is older than `since` takes its folder's. */
export function arrivalTime(path: string, tree: string, since: number): number {
  const own = changeTime(path);
  for (let at = path; at.length > tree.length; at = dirname(at)) {
    const time = at === path ? own : changeTime(at);
    // Some file systems keep only whole seconds.
    if (time >= since || (time % 1000 === 0 && time + 1000 > since)) return time;
  }
  return own;
}
