// A copy of a file as a call that names it found or left it. A scan sees only the sum of what happened since the last one,
// and these let it tell the agent's edit from someone else's in the same file. They last until that scan.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fingerprint } from "../base/fingerprint.ts";

export function editCopiesDir(stateDir: string): string {
  return join(stateDir, "edits");
}

export function editCopyFile(stateDir: string, path: string, stamp: string): string {
  return join(editCopiesDir(stateDir), `${fingerprint(path)}_${stamp.replaceAll(":", "_")}`);
}

/** Never throws. Without the copy, undo leaves a file that two have changed alone. */
export function keepEditCopy(stateDir: string, path: string, stamp: string): void {
  const copy = editCopyFile(stateDir, path, stamp);
  try {
    if (existsSync(copy)) return;
    if (!existsSync(editCopiesDir(stateDir))) mkdirSync(editCopiesDir(stateDir), { mode: 0o700 });
    writeFileSync(copy, readFileSync(path), { mode: 0o600 });
  } catch {
    // A copy that was cut short is told by its size.
  }
}
