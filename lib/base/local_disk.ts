import { globSync } from "node:fs";
import { entriesIn, statOf } from "./disk.ts";
import { gitTopLevel, realPath } from "./project_root.ts";

/** Where paths lead. */
export interface Disk {
  /** With symlinks resolved. */
  real(path: string): string;
  kind(path: string): "file" | "folder" | "link" | undefined;
  gitTopLevel(dir: string): string | undefined;
  namesIn(dir: string): string[];
  glob(pattern: string, cwd: string | undefined): string[];
}

export const localDisk: Disk = {
  real: realPath,
  kind(path) {
    const stats = statOf(path);
    return stats && (stats.isSymbolicLink() ? "link" : stats.isDirectory() ? "folder" : "file");
  },
  gitTopLevel,
  namesIn: (dir) => entriesIn(dir).map(({ name }) => name),
  glob: (pattern, cwd) => globSync(pattern, { cwd }),
};
