import { readFileSync, readlinkSync, type Stats } from "node:fs";
import { isRawName, onDisk } from "../base/file_names.ts";
import { hashByGit } from "../git/hash_file.ts";
import { objectIdOf } from "../git/object_id.ts";
import { ABSENT, type Bytes, hasBytes } from "../model/content.ts";
import type { FileState } from "../model/workspace.ts";
import { editCopyFile } from "../store/edit_copies.ts";
import { isCompiledProgram } from "./by_products.ts";
import { type Checkpoint, MEGABYTE } from "./checkpoint.ts";
import { type Found, readStamp, stampOf, statFile } from "./stamps.ts";

/** Per scan of a tree. Past these, size and modification time stand in for a file's content. */
const HASH_LIMITS = { fileBytes: 10 * MEGABYTE, totalBytes: 64 * MEGABYTE } as const;

export type OnDisk = Omit<FileState, "base">;

export interface ReadOptions {
  /** A checkpoint leaves it out. */
  disposable?(): boolean;
  maxBytes?: number;
}

/** Returns `known` itself for a file that has not been touched since. */
export type ReadFile = (path: string, known?: OnDisk, options?: ReadOptions) => OnDisk;

/** A reader with one budget of bytes. `idLength` tells a SHA-256 repo from a SHA-1 one. */
export function fileReader(idLength: number, checkpoint?: Checkpoint): ReadFile {
  const fileBytes = Math.max(HASH_LIMITS.fileBytes, checkpoint?.maxFileBytes ?? 0);
  let budget = Math.max(HASH_LIMITS.totalBytes, fileBytes);
  return (path, known, { disposable, maxBytes = fileBytes } = {}) => {
    const stats = statFile(path);
    const stamp = stampOrHash(path, stats);
    if (stamp === known?.stamp) {
      const { size } = readStamp(stamp);
      const canSave = checkpoint && !checkpoint.failure && size <= Math.min(maxBytes, budget);
      if (!canSave || !hasBytes(known.content)) return known;
      if (known.checkpointed && (!checkpoint.lacks(known.content.id, size) || disposable?.())) return known;
    }
    if (stats === "unreadable") return { content: { kind: "unread", why: stats, stamp }, stamp };
    // Git has no folders: one in a file's place means that the file is gone.
    if (stats === "absent" || stats.isDirectory()) return { content: ABSENT, stamp };
    if (!stats.isFile() && !stats.isSymbolicLink()) {
      return { content: { kind: "unread", why: "not a file", stamp: "" }, stamp };
    }
    const program = isCompiledProgram(path, stats) || undefined;
    const unread = (why: "too big" | "unreadable"): OnDisk => ({
      content: { kind: "unread", why, stamp: `${stats.size}:${stats.mtimeMs}` },
      stamp,
      program,
    });
    if (stats.size > maxBytes || stats.size > budget) return unread("too big");
    budget -= stats.size;
    const bytes = bytesAt(path, stats);
    if (!bytes) return unread("unreadable");
    const content = contentOf(bytes, stats.mode, idLength);
    const checkpointed = checkpoint &&
      (disposable?.() || checkpoint.save(content.id, bytes, editCopyFile(checkpoint.stateDir, path, stamp)));
    return { content, stamp, program, checkpointed: checkpointed || undefined };
  };
}

/** Deno gets no size or time of a file whose name is not UTF-8, and its change must still void a pass. */
export function stampOrHash(path: string, stats: Found): string {
  return stampOf(stats) + (stats === "unreadable" && isRawName(path) ? hashByGit(path) ?? "" : "");
}

/** A file's bytes, or a link's target. */
export function bytesAt(path: string, stats: Stats): Buffer | undefined {
  try {
    return stats.isSymbolicLink() ? Buffer.from(readlinkSync(onDisk(path), "buffer")) : readFileSync(onDisk(path));
  } catch {
    return undefined;
  }
}

/** `mode` is the whole of a stat's, with the file's type. */
export function contentOf(bytes: Buffer, mode: number, idLength: number): Bytes {
  const id = objectIdOf(bytes, idLength);
  if ((mode & 0o170000) === 0o120000) return { kind: "link", id };
  if (process.platform === "win32") return { kind: "file", id };
  return { kind: "file", id, executable: (mode & 0o100) !== 0, mode: mode & 0o777 };
}
