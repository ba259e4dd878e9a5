import { readFileSync, readlinkSync } from "node:fs";
import { dirname } from "node:path";
import { statOf } from "../base/disk.ts";
import { cryptoModule } from "../base/lazy_modules.ts";
import { isCompiledProgram } from "./by_products.ts";

/** Per look at a tree. Past these, size and modification time stand in for a file's content. */
const HASH_LIMITS = { fileBytes: 8 * 1024 * 1024, totalBytes: 64 * 1024 * 1024 } as const;

export interface FileState {
  /** Git's object id for the bytes, so that it compares with a commit's. Empty when the file is not there. */
  content: string;
  /** While this stays the same, the file is not read again. */
  stamp: string;
  /** It is a compiled program. */
  program?: true;
}

export type ReadFile = (path: string, known?: FileState) => FileState;

/** A reader with one budget of bytes. `idLength` tells a SHA-256 repo from a SHA-1 one. */
export function fileReader(idLength: number): ReadFile {
  let budget: number = HASH_LIMITS.totalBytes;
  return (path, known) => {
    const stats = statOf(path);
    if (!stats) return { content: "", stamp: "" };
    const stamp = `${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}`;
    if (stamp === known?.stamp) return { content: known.content, stamp, program: known.program };
    if (!stats.isFile() && !stats.isSymbolicLink()) return { content: "not a file", stamp };
    const program = isCompiledProgram(path, stats) || undefined;
    try {
      if (stats.size <= HASH_LIMITS.fileBytes && (budget -= stats.size) >= 0) {
        return {
          content: objectIdOf(stats.isFile() ? readFileSync(path) : readlinkSync(path, "buffer"), idLength),
          stamp,
          program,
        };
      }
    } catch {
      // Unreadable, or gone this instant.
    }
    return { content: `${stats.size}:${stats.mtimeMs}`, stamp, program };
  };
}

/** When a path last changed. The inode's time, which `mv` and `cp -p` cannot set back; for a deleted file, its folder's. */
export function changeTime(path: string): number {
  const stats = statOf(path);
  if (!stats) return dirname(path) === path ? 0 : changeTime(dirname(path));
  // Deno rounds the inode's time down to a second. The modification time, when it falls in that second, is exact.
  const { ctimeMs, mtimeMs } = stats;
  return mtimeMs > ctimeMs && mtimeMs < ctimeMs + 1000 ? mtimeMs : ctimeMs;
}

function objectIdOf(bytes: Buffer, idLength: number): string {
  return cryptoModule().createHash(idLength === 64 ? "sha256" : "sha1")
    .update(`blob ${bytes.length}\0`).update(bytes).digest("hex");
}
