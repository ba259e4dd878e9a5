// An edit that waited at a dialog may have found another file than the one that was copied at its start.
import { readFileSync, writeFileSync } from "node:fs";
import { statOf } from "../base/disk.ts";
import type { Swap } from "../model/event.ts";
import type { Version } from "../model/workspace.ts";
import { editCopyFile } from "../store/edit_copies.ts";
import { readStamp } from "./stamps.ts";

/**
 * The file as the edit really found it, worked back from what the edit left. `at` is when its dialog opened. A version
 * with no copy means that someone else wrote to the file, and that their part cannot be told.
 */
export function versionFound(path: string, copied: Version, swaps: Swap[], at: number, stateDir: string): Version {
  const copy = editCopyFile(stateDir, path, copied.stamp);
  if (swaps.length === 0 || !statOf(copy) || !statOf(path)?.isFile()) return copied;
  const [old, now] = [readFileSync(copy, "latin1"), readFileSync(path, "latin1")];
  const expected = swapped(old, swaps);
  if (expected === undefined || expected === now) return copied;
  const found = swapped(now, swaps.toReversed().map((swap) => ({ path, old: swap.new, new: swap.old })));
  // Some edit tools tidy the white space around what they swap.
  if (found === undefined && expected.replace(/\s/g, "") === now.replace(/\s/g, "")) return copied;
  const stamp = `${found?.length ?? -1}:${at}:${at}:${readStamp(copied.stamp).mode}`;
  if (found !== undefined) {
    writeFileSync(editCopyFile(stateDir, path, stamp), found, { encoding: "latin1", mode: 0o600 });
  }
  return { ...copied, stamp, at };
}

/** `text` is bytes as Latin-1. Undefined when a swap does not fit in exactly one way. */
function swapped(text: string, swaps: Swap[]): string | undefined {
  const asBytes = (words: string): string => Buffer.from(words).toString("latin1");
  for (const swap of swaps) {
    const pieces = swap.old === "" ? [] : text.split(asBytes(swap.old));
    if (pieces.length < 2 || (pieces.length > 2 && !swap.all)) return undefined;
    text = pieces.join(asBytes(swap.new));
  }
  return text;
}
