// What an undo displaces, as plain files under their own names. Nothing here is ever pruned or written over.
import { mkdirSync, symlinkSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import { writeAtomically } from "../base/atomic_write.ts";
import { entriesIn, statOf } from "../base/disk.ts";
import { onDisk } from "../base/file_names.ts";

export function keptDir(stateDir: string): string {
  return join(stateDir, "kept");
}

/** The name for one undo's folder, which is made with its first file. */
export function newKeptFolder(stateDir: string, verb: string, now: number): string {
  const time = new Date(now).toISOString().replace(/[:.]/g, "-");
  return unusedName(join(keptDir(stateDir), `${time}-${verb}`));
}

/** `name` is the file's in the project, or absolute for one outside it. Returns where it is kept. */
export function keepFile(folder: string, name: string, bytes: Buffer, isLink: boolean): string {
  const file = unusedName(
    isAbsolute(name) ? join(folder, "_outside", name.replace(/^(\w):/, "$1")) : join(folder, name),
  );
  mkdirSync(onDisk(dirname(file)), { recursive: true, mode: 0o700 });
  if (isLink) symlinkSync(bytes, onDisk(file));
  else writeAtomically(file, bytes, { mode: 0o600, durable: true });
  return file;
}

/** The size of each file under `dir`. */
export function sizesUnder(dir: string): number[] {
  return entriesIn(dir).flatMap((entry) =>
    entry.isDirectory() ? sizesUnder(join(dir, entry.name)) : statOf(join(dir, entry.name))?.size ?? 0
  );
}

function unusedName(wanted: string): string {
  let name = wanted;
  for (let number = 2; statOf(name); number++) name = `${wanted}.${number}`;
  return name;
}
