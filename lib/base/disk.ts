// Reads of the disk that never throw: what cannot be read counts as missing.
import { type Dirent, lstatSync, readdirSync, type Stats } from "node:fs";

/** Of a link itself, not of its target. */
export function statOf(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

export function entriesIn(dir: string): Dirent[] {
  try {
    return readdirSync(dir, { withFileTypes: true });
  } catch {
    return [];
  }
}
