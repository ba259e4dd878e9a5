import { lstatSync, readFileSync, readlinkSync, type Stats } from "node:fs";
import { dirname } from "node:path";
import { codeOf } from "../base/errors.ts";
import { isRawName, onDisk } from "../base/file_names.ts";
import { cryptoModule } from "../base/lazy_modules.ts";
import { ABSENT, type Content } from "../model/content.ts";
import type { FileState } from "../model/workspace.ts";
import { isCompiledProgram } from "./by_products.ts";

/** Per scan of a tree. Past these, size and modification time stand in for a file's content. */
const HASH_LIMITS = { fileBytes: 8 * 1024 * 1024, totalBytes: 64 * 1024 * 1024 } as const;

export type OnDisk = Omit<FileState, "base">;
/** Returns `known` itself for a file that has not been touched since. */
export type ReadFile = (path: string, known?: OnDisk) => OnDisk;

/** A reader with one budget of bytes. `idLength` tells a SHA-256 repo from a SHA-1 one. */
export function fileReader(idLength: number): ReadFile {
  let budget: number = HASH_LIMITS.totalBytes;
  return (path, known) => {
    const stats = statFile(path);
    const stamp = stampOf(stats);
    if (stamp === known?.stamp && stamp !== "") return known;
    if (stats === "absent") return known?.content.kind === "absent" ? known : { content: ABSENT, stamp };
    if (stats === "unreadable") return { content: { kind: "unread", why: stats, stamp }, stamp };
    const isLink = stats.isSymbolicLink();
    if (!stats.isFile() && !isLink) return { content: { kind: "unread", why: "not a file", stamp: "" }, stamp };
    const program = isCompiledProgram(path, stats) || undefined;
    const unread = (why: "too big" | "unreadable"): OnDisk => ({
      content: { kind: "unread", why, stamp: `${stats.size}:${stats.mtimeMs}` },
      stamp,
      program,
    });
    if (stats.size > HASH_LIMITS.fileBytes || stats.size > budget) return unread("too big");
    budget -= stats.size;
    let bytes: Buffer;
    try {
      bytes = isLink ? readlinkSync(onDisk(path), "buffer") : readFileSync(onDisk(path));
    } catch {
      return unread("unreadable");
    }
    return { content: contentOf(bytes, stats, idLength), stamp, program };
  };
}

function contentOf(bytes: Buffer, stats: Stats, idLength: number): Content {
  const id = objectIdOf(bytes, idLength);
  if (stats.isSymbolicLink()) return { kind: "link", id };
  if (process.platform === "win32") return { kind: "file", id };
  return { kind: "file", id, executable: (stats.mode & 0o100) !== 0, mode: stats.mode & 0o777 };
}

function statFile(path: string): Stats | "absent" | "unreadable" {
  try {
    // Deno cannot name such a file, which must not pass for its deletion.
    const missing = process.versions.deno && isRawName(path) ? "unreadable" : "absent";
    return lstatSync(onDisk(path), { throwIfNoEntry: false }) ?? missing;
  } catch (error) {
    return codeOf(error) === "ENOTDIR" ? "absent" : "unreadable";
  }
}

function stampOf(stats: Stats | "absent" | "unreadable"): string {
  return typeof stats === "string" ? stats : `${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}:${stats.mode}`;
}

/** While this stays the same, a file has not been written. */
export function stampAt(path: string): string {
  return stampOf(statFile(path));
}

/** When a path last changed. The inode's time, which `mv` and `cp -p` cannot set back; for a deleted file, its folder's. */
export function changeTime(path: string): number {
  const stats = statFile(path);
  if (typeof stats === "string") return dirname(path) === path ? 0 : changeTime(dirname(path));
  // Deno rounds the inode's time down to a second. The modification time, when it falls in that second, is exact.
  const { ctimeMs, mtimeMs } = stats;
  return mtimeMs > ctimeMs && mtimeMs < ctimeMs + 1000 ? mtimeMs : ctimeMs;
}

function objectIdOf(bytes: Buffer, idLength: number): string {
  return cryptoModule().createHash(idLength === 64 ? "sha256" : "sha1")
    .update(`blob ${bytes.length}\0`).update(bytes).digest("hex");
}
