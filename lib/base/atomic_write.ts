import { chmodSync, chownSync, linkSync, renameSync, rmSync, type Stats, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { codeOf } from "./errors.ts";

export interface WriteOptions {
  /** Without it, an existing file keeps its mode and owner. */
  mode?: number;
  /** Waits for the disk, so that a power cut cannot leave the file empty. */
  durable?: boolean;
  /** Throws `EEXIST` rather than replace a file, so that one of several writers wins. */
  exclusive?: boolean;
}

/** Readers see the old content or the new, never a part. The folder must exist. A link is replaced, not followed. */
export function writeAtomically(file: string, data: string | Uint8Array, options: WriteOptions = {}): void {
  const { mode, durable = false, exclusive = false } = options;
  const old = mode === undefined ? statSync(file, { throwIfNoEntry: false }) : undefined;
  // Not the process id: containers that share a folder repeat those.
  const temp = join(dirname(file), `.${basename(file)}.handback-${Math.random().toString(36).slice(2)}`);
  const create = (path: string): void =>
    writeFileSync(path, data, { mode: mode ?? (old ? 0o600 : 0o666), flag: "wx", flush: durable });
  try {
    create(temp);
    if (old) copyAccess(old, temp);
    if (!exclusive) return renameSync(temp, file);
    try {
      linkSync(temp, file);
    } catch {
      // Some file systems have no hard links. If the file exists, this throws as well.
      create(file);
    }
    rmSync(temp);
  } catch (error) {
    rmSync(temp, { force: true });
    throw error;
  }
}

function copyAccess({ uid, gid, mode }: Stats, file: string): void {
  try {
    if (process.platform !== "win32") chownSync(file, uid, gid);
  } catch (error) {
    // Only root may give a file away.
    if (codeOf(error) !== "EPERM") throw error;
  }
  chmodSync(file, mode & 0o7777);
}
