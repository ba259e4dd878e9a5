import { chmodSync, chownSync, linkSync, lstatSync, renameSync, rmSync, type Stats, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { codeOf } from "./errors.ts";
import { onDisk } from "./file_names.ts";

type DiskPath = string | Buffer;

export interface WriteOptions {
  /** For a new file, less the umask. Without it, an existing file keeps its mode and owner. */
  mode?: number;
  /** The mode whatever the umask. An existing file keeps its owner. */
  exactMode?: number;
  /** Waits for the disk, so that a power cut cannot leave the file empty. */
  durable?: boolean;
  /** Throws `EEXIST` rather than replace a file, so that one of several writers wins. */
  exclusive?: boolean;
}

/** Readers see the old content or the new, never a part. The folder must exist. A link is replaced, not followed. */
export function writeAtomically(file: string, data: string | Uint8Array, options: WriteOptions = {}): void {
  const { mode, exactMode, durable = false, exclusive = false } = options;
  const found = mode === undefined ? lstatSync(onDisk(file), { throwIfNoEntry: false }) : undefined;
  const old = found?.isFile() ? found : undefined;
  const finalMode = exactMode ?? (old && old.mode & 0o7777);
  const create = (path: DiskPath): void => {
    writeFileSync(path, data, { mode: mode ?? (finalMode === undefined ? 0o666 : 0o600), flag: "wx", flush: durable });
    if (old) copyOwner(old, path);
    if (finalMode !== undefined) chmodSync(path, finalMode);
  };
  if (!exclusive) return replaceAtomically(file, create);
  withTempFile(file, (temp) => {
    create(temp);
    try {
      linkSync(temp, file);
    } catch {
      // Some file systems have no hard links. If the file exists, this throws as well.
      create(file);
    }
    rmSync(temp);
  });
}

/** `create` makes the new file or link under another name. */
export function replaceAtomically(file: string, create: (temp: DiskPath) => void): void {
  withTempFile(file, (temp) => {
    create(temp);
    renameSync(temp, onDisk(file));
  });
}

export function isTempFile(name: string): boolean {
  return /^\.handback-[0-9a-z]+\.tmp$/.test(name);
}

function withTempFile(beside: string, use: (temp: DiskPath) => void): void {
  // Not the process id: containers that share a folder repeat those.
  const temp = onDisk(join(dirname(beside), `.handback-${Math.random().toString(36).slice(2)}.tmp`));
  try {
    use(temp);
  } catch (error) {
    rmSync(temp, { force: true });
    throw error;
  }
}

function copyOwner({ uid, gid }: Stats, file: DiskPath): void {
  try {
    if (process.platform !== "win32") chownSync(file, uid, gid);
  } catch (error) {
    // Only root may give a file away.
    if (codeOf(error) !== "EPERM") throw error;
  }
}
