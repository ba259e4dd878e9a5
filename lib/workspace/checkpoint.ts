// A checkpoint is HEAD plus the bytes of what differs from it. They are saved as a scan reads them.
import { existsSync, linkSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { statOf } from "../base/disk.ts";
import { messageOf } from "../base/errors.ts";
import { once } from "../base/memo.ts";
import type { Config } from "../config/config.ts";
import { contentFile, contentsDir } from "../store/contents.ts";

export const MEGABYTE = 1024 * 1024;

export interface Checkpoint {
  stateDir: string;
  maxFileBytes: number;
  maxStoreBytes: number;
  /** The size of each content that it holds. */
  saved: Map<string, number>;
  /** Set once a write has failed. No more are tried, so a full disk costs no time. */
  failure?: string;
  /** Whether a content that an earlier checkpoint saved has been dropped since. */
  lacks(id: string, size: number): boolean;
  /** Returns whether the bytes are dealt with. `copy` is a file that may hold them already. */
  save(id: string, bytes: Buffer, copy?: string): boolean;
}

/** Undefined when checkpoints are off. */
export function newCheckpoint(stateDir: string, config: Config["checkpoints"]): Checkpoint | undefined {
  if (!config.enabled) return undefined;
  const makeFolder = once(() => existsSync(contentsDir(stateDir)) || mkdirSync(contentsDir(stateDir), { mode: 0o700 }));
  const checkpoint: Checkpoint = {
    stateDir,
    maxFileBytes: config.maxFileMB * MEGABYTE,
    maxStoreBytes: config.maxStoreMB * MEGABYTE,
    saved: new Map(),
    lacks: (id, size) => size <= checkpoint.maxFileBytes && !existsSync(contentFile(stateDir, id)),
    save(id, bytes, copy) {
      if (bytes.length > checkpoint.maxFileBytes) return true;
      if (checkpoint.failure) return false;
      const file = contentFile(stateDir, id);
      try {
        makeFolder();
        // Not atomic, for speed. A file that was cut short is written again here, and fails its hash when it is read.
        const isThere = statOf(file)?.size === bytes.length || (copy && linked(copy, file, bytes.length));
        if (!isThere) writeFileSync(file, bytes, { mode: 0o600 });
        checkpoint.saved.set(id, bytes.length);
        return true;
      } catch (error) {
        checkpoint.failure = messageOf(error);
        if (statOf(file)?.isFile()) rmSync(file, { force: true });
        return false;
      }
    },
  };
  return checkpoint;
}

/** A second name is quicker than a second file, and the copy stays for the session that made it. */
function linked(copy: string, file: string, size: number): boolean {
  try {
    return statOf(copy)?.size === size && (linkSync(copy, file), true);
  } catch {
    return false;
  }
}
