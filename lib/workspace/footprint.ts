import { dirname } from "node:path";
import type { Disk } from "../base/local_disk.ts";
import { isWithin } from "../base/within.ts";
import type { Footprint } from "../model/workspace.ts";

const MAX_FOLDERS = 8;

/** `scratchDirs` are asked for only when a path is outside the project. */
export function editFootprint(paths: string[], disk: Disk, root: string, scratchDirs: () => string[]): Footprint {
  const real = paths.map(disk.real);
  // A scratch file, a plan or a memory note is nothing to report.
  const acts = real.some((path) => !isWithin(path, root) && !scratchDirs().some((dir) => isWithin(path, dir)));
  return { kind: "edit", trees: treesOf(real.map((path) => dirname(path)), disk, root), paths: real, acts };
}

/** For a tool of which we know only the paths that it is given. They may be read as well as written. */
export function unknownToolFootprint(paths: string[], acts: boolean, disk: Disk, root: string): Footprint {
  const real = paths.map(disk.real);
  // A folder is more often where such a tool works than what it writes.
  const files = acts ? real.filter((path) => disk.kind(path) !== "folder") : [];
  return { kind: "shell", trees: treesOf(real, disk, root), paths: files, acts };
}

/** The project root, and the git work trees around `folders`. */
export function treesOf(folders: string[], disk: Disk, root: string): string[] {
  const others = [...new Set(folders)].filter((folder) => folder !== root).slice(0, MAX_FOLDERS);
  return [...new Set([root, ...others.flatMap((folder) => disk.gitTopLevel(disk.real(folder)) ?? [])])];
}
