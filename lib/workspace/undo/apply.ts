// The one place where we write to the user's files. Each is saved first, and then replaced in one step.
import { mkdirSync, rmdirSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { isTempFile, replaceAtomically, writeAtomically } from "../../base/atomic_write.ts";
import { messageOf } from "../../base/errors.ts";
import { onDisk } from "../../base/file_names.ts";
import { isSecretFile } from "../../base/precious_files.ts";
import { displayPath, isWithin } from "../../base/within.ts";
import { objectIdOf } from "../../git/object_id.ts";
import { ABSENT, type Content } from "../../model/content.ts";
import { saveDurably } from "../../store/contents.ts";
import { keepFile } from "../../store/kept.ts";
import type { Store } from "../../store/store.ts";
import type { UndoneFile } from "../../store/undos.ts";
import type { NetChange } from "../changes.ts";
import { changeTime, stampAt, statFile } from "../stamps.ts";
import { fileInTheWay, HALF_A_MOVE, namesIn, obstacleTo, type Restore, type Skipped } from "./plan.ts";
import type { Holding } from "./revert.ts";

/**
 * Saves both sides of each restore, and puts what it displaces in `keep.folder`, by its name under `keep.root`. Returns
 * those that are safe to carry out, as the changes that they will be.
 */
export function saveFirst(
  store: Store,
  restores: Restore[],
  keep: { folder: string; root: string },
  now: number,
): { safe: Map<Restore, UndoneFile>; skipped: Skipped[] } {
  const safe = new Map<Restore, UndoneFile>();
  const { attempt, skipped } = attempts();
  for (const restore of restores) {
    const { path, tree, ignored, move, present, target, idLength, onlyEdits } = restore;
    const save = ({ kind, bytes, executable, mode }: Holding): Content => {
      if (kind === "absent") return ABSENT;
      const id = objectIdOf(bytes, idLength);
      saveDurably(store, id, bytes, now);
      return { kind, id, executable, mode };
    };
    attempt(restore, () => {
      try {
        const [before, after] = [save(present), save(target)];
        const kept = present.kind === "absent" || onlyEdits
          ? undefined
          : keepFile(keep.folder, displayPath(path, keep.root), present.bytes, present.kind === "link");
        safe.set(restore, { path, tree, ignored, move, before, after, kept });
      } catch (error) {
        throw new Error(`it could not be saved first (${messageOf(error)})`);
      }
    });
  }
  for (const restore of safe.keys()) if (!attempt(restore, () => {})) safe.delete(restore);
  return { safe, skipped };
}

/** A folder that ends up empty goes too, if it was made since `since`. */
export function carryOut(restores: Restore[], since: number): { restored: string[]; skipped: Skipped[] } {
  const { attempt, skipped } = attempts();
  const ready = restores.filter((restore) => !restore.move || attempt(restore, () => checkUnchanged(restore)));
  // A deletion may clear the way for a file. But a moved file goes only once it is back at its old place, if it can be.
  const stageOf = ({ path, move, target }: Restore): number =>
    target.kind === "absent" ? (move ? 2 : 0) : obstacleTo(path, new Set()) ? 3 : 1;
  const stages = Map.groupBy(ready, stageOf);
  const restored = [0, 1, 2, 3].flatMap((stage) => stages.get(stage) ?? [])
    .filter((restore) => attempt(restore, () => write(restore, since)));
  return { restored: restored.map(({ path }) => path), skipped };
}

/** Once a step for one file of a move has failed, none is tried for its other files. */
function attempts(): { attempt(restore: Restore, step: () => void): boolean; skipped: Skipped[] } {
  const [broken, skipped] = [new Set<string>(), [] as Skipped[]];
  const attempt = ({ path, move }: Restore, step: () => void): boolean => {
    try {
      if (move && broken.has(move)) throw new Error(HALF_A_MOVE);
      step();
      return true;
    } catch (error) {
      if (move) broken.add(move);
      skipped.push({ path, why: messageOf(error) });
      return false;
    }
  };
  return { attempt, skipped };
}

function checkUnchanged({ path, stamp }: Restore): void {
  const stats = statFile(path);
  const isFolder = typeof stats !== "string" && stats.isDirectory();
  if ((isFolder || fileInTheWay(path) ? "absent" : stampAt(path)) !== stamp) {
    throw new Error("it changed after the preview");
  }
}

/** Removes what an undo that was killed left beside these files. */
export function clearLeftovers(files: readonly NetChange[]): void {
  for (const [dir, path] of new Map(files.map(({ path }) => [dirname(path), path]))) {
    if (fileInTheWay(path) || statFile(dir) === "absent") continue;
    for (const name of namesIn(dir).filter(isTempFile)) rmSync(onDisk(join(dir, name)), { force: true });
  }
}

function write(restore: Restore, since: number): void {
  const { path, tree, target } = restore;
  const obstacle = obstacleTo(path, new Set());
  if (obstacle) throw new Error(obstacle);
  const stats = statFile(path);
  if (typeof stats !== "string" && stats.isDirectory()) removeEmptyFolder(path);
  checkUnchanged(restore);
  if (target.kind === "absent") {
    // A file that is older than the turn came with its folder.
    const cameWithFolder = changeTime(path, stats) < since;
    rmSync(onDisk(path));
    return removeFoldersAbove(path, tree, cameWithFolder ? 0 : since);
  }
  mkdirSync(onDisk(dirname(path)), { recursive: true });
  if (target.kind === "link") replaceAtomically(path, (temp) => symlinkSync(target.bytes, temp));
  else writeAtomically(path, target.bytes, { ...accessOf(restore), durable: true });
}

/** Git knows only whether a file is executable. The rest of its mode is the present's, or a new file's: private for a key. */
function accessOf({ path, present, target: { mode, executable } }: Restore): { mode?: number; exactMode?: number } {
  if (mode !== undefined) return { exactMode: mode };
  if (present.mode === undefined) return { mode: (executable ? 0o777 : 0o666) & (isSecretFile(path) ? 0o700 : 0o777) };
  if (executable === undefined || executable === present.executable) return { exactMode: present.mode };
  return { exactMode: executable ? present.mode | (present.mode & 0o444) >> 2 : present.mode & 0o666 };
}

/** It throws rather than remove a file. */
function removeEmptyFolder(dir: string): void {
  for (const name of namesIn(dir)) removeEmptyFolder(join(dir, name));
  rmdirSync(onDisk(dir));
}

function removeFoldersAbove(path: string, tree: string, since: number): void {
  for (let dir = dirname(path); dir !== tree && isWithin(dir, tree); dir = dirname(dir)) {
    const stats = statFile(dir);
    const isOlder = typeof stats === "string" || (stats.birthtimeMs > 0 && stats.birthtimeMs < since);
    if (isOlder || namesIn(dir).length > 0) return;
    rmdirSync(onDisk(dir));
  }
}
