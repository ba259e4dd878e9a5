// Reads the flags of git's index, in each of its layouts. See gitformat-index(5).
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

const ASSUME_UNCHANGED_OR_EXTENDED = 0xc000;
const NAME_LENGTH = 0x0fff;
const HEADER_BYTES = 12;
const STAT_BYTES = 40;

/** Whether an entry may be marked skip-worktree or assume-unchanged. In doubt the answer is yes. */
export function mayHideFiles(file: string, idBytes: number): boolean {
  const index = readFileSync(file);
  let at = endOfPlainEntries(index, idBytes);
  if (at === undefined) return true;
  // The extensions follow, and then a checksum.
  for (; at + 8 + idBytes <= index.length; at += 8 + index.readUInt32BE(at + 4)) {
    if (index.toString("latin1", at, at + 4) !== "link") continue;
    // A split index keeps most entries in another file.
    const shared = join(dirname(file), `sharedindex.${index.toString("hex", at + 8, at + 8 + idBytes)}`);
    return !existsSync(shared) || endOfPlainEntries(readFileSync(shared), idBytes) === undefined;
  }
  return at + idBytes !== index.length;
}

/** Undefined when an entry has one of the flags, or cannot be read. */
function endOfPlainEntries(index: Buffer, idBytes: number): number | undefined {
  const version = index.length < HEADER_BYTES ? 0 : index.readUInt32BE(4);
  if (version < 2 || version > 4) return undefined;
  const nameAt = STAT_BYTES + idBytes + 2;
  let at = HEADER_BYTES;
  for (let left = index.readUInt32BE(8); left > 0; left--) {
    if (at + nameAt > index.length) return undefined;
    const flags = index.readUInt16BE(at + nameAt - 2);
    if (flags & ASSUME_UNCHANGED_OR_EXTENDED || (flags & NAME_LENGTH) === NAME_LENGTH) return undefined;
    at = version === 4 ? endOfShortenedName(index, at + nameAt) : at + ((nameAt + (flags & NAME_LENGTH) + 8) & ~7);
  }
  return at;
}

/** Version 4 has a number, whose last byte lacks the top bit, and then the rest of the name up to a NUL. */
function endOfShortenedName(index: Buffer, at: number): number {
  while (index[at]! & 0x80) at++;
  do at++; while (index[at]);
  return at + 1;
}
