// Reads the copies that calls made of the files that they name.
import { readFileSync, rmSync } from "node:fs";
import { statOf } from "../base/disk.ts";
import { displayPath, isWithin } from "../base/within.ts";
import { ABSENT, type Content, hasBytes, sameContent } from "../model/content.ts";
import type { WritingCall } from "../model/workspace.ts";
import { editCopyFile } from "../store/edit_copies.ts";
import { isByProduct } from "./by_products.ts";
import type { Checkpoint } from "./checkpoint.ts";
import { contentOf, fileReader } from "./read_file.ts";
import type { Difference } from "./scan_tree.ts";
import { changeTime, readStamp, stampAt } from "./stamps.ts";
import { isUndoable } from "./versions.ts";

const [FILE_TYPE, FOLDER] = [0o170000, 0o040000];
const LONG_TURN_MS = 3 * 3600 * 1000;

/** The file as it was with that stamp, now saved in the checkpoint. Its id is of the same kind as that of `like`. */
export function copiedContent(
  path: string,
  stamp: string,
  like: Content,
  checkpoint: Checkpoint | undefined,
): Content | undefined {
  if (stamp === "absent") return ABSENT;
  const copy = checkpoint && editCopyFile(checkpoint.stateDir, path, stamp);
  const { size, mode } = readStamp(stamp);
  if (!copy || statOf(copy)?.size !== size) return undefined;
  const bytes = readFileSync(copy);
  const content = contentOf(bytes, mode, hasBytes(like) ? like.id.length : 0);
  return checkpoint.save(content.id, bytes, copy) ? content : undefined;
}

/** The files that `calls` named and changed, and in which git saw no change: those that it ignores, mostly. */
export function unlistedDifferences(
  calls: WritingCall[],
  listed: Difference[],
  checkpoint: Checkpoint,
): Difference[] {
  const seen = new Set(listed.map(({ path }) => path));
  const read = fileReader(0, checkpoint);
  return calls.flatMap((call) =>
    call.paths.flatMap((path, index): Difference[] => {
      const [found, left] = [call.versionsBefore?.[index], call.versions?.[index]];
      if (seen.has(path) || !found || !left || found.stamp === left.stamp || !isUndoable(path, call)) return [];
      seen.add(path);
      const tree = call.trees.findLast((one) => isWithin(path, one)) ?? call.trees[0]!;
      const isOutput = call.kind !== "edit" && isByProduct(displayPath(path, tree), false);
      if (isOutput || !statOf(tree) || found.stamp === stampAt(path) || statOf(path)?.isDirectory()) return [];
      if ((readStamp(found.stamp).mode & FILE_TYPE) === FOLDER) return [];
      const before = copiedContent(path, found.stamp, ABSENT, checkpoint) ??
        { kind: "unread", why: "ignored", stamp: found.stamp };
      const after = read(path).content;
      if (sameContent(before, after)) return [];
      const base = before.kind === "absent" ? undefined : ABSENT;
      const known = { since: found.at, stampBefore: found.stamp };
      return [{ path, tree, before, after, base, at: changeTime(path), ignored: true, ...known }];
    })
  );
}

/**
 * A call that has not ended may still need a copy, and so may another session: one that named the file too, or whose
 * call left it so shortly before our last scan. Those copies go with the daily pruning.
 */
export function dropCopies(stateDir: string, calls: WritingCall[], self: number, lastScanAt: number): void {
  const isDone = ({ session, ended }: WritingCall): boolean => session === self && ended !== undefined;
  const needed = new Set(calls.flatMap((call) => isDone(call) ? [] : call.paths));
  for (const { paths, versions = [], versionsBefore = [] } of calls.filter(isDone)) {
    for (const [index, { stamp, at }] of [...versions.entries(), ...versionsBefore.entries()]) {
      if (needed.has(paths[index]!) || (at < lastScanAt && at > lastScanAt - LONG_TURN_MS)) continue;
      rmSync(editCopyFile(stateDir, paths[index]!, stamp), { force: true });
    }
  }
}
