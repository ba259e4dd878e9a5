// The one place where we write to the user's files. Each is saved first, and then replaced in one step.
import { mkdirSync, rmdirSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { isTempFile, replaceAtomically, writeAtomically } from "../../base/atomic_write.ts";
import { messageOf } from "../../base/errors.ts";
import { onDisk } from "../../base/file_names.ts";
import { isWithin } from "../../base/within.ts";
import { objectIdOf } from "../../git/object_id.ts";
import { ABSENT, type Content } from "../../model/content.ts";
import { saveDurably } from "../../store/contents.ts";
import type { Store } from "../../store/store.ts";
import type { NetChange } from "../changes.ts";
import { changeTime, stampAt, statFile } from "../stamps.ts";
import { fileInTheWay, namesIn, obstacleTo, type Restore, type Skipped } from "./plan.ts";
import type { Holding } from "./revert.ts";

/** Saves both sides of each restore. Returns those that are safe to carry out, as the changes that they will be. */
export function saveFirst(
  store: Store,
  restores: Restore[],
  now: number,
): { safe: Map<Restore, NetChange>; skipped: Skipped[] } {
  const [safe, skipped] = [new Map<Restore, NetChange>(), [] as Skipped[]];
  for (const restore of restores) {
    const { path, tree, ignored, present, target, idLength } = restore;
    const save = ({ kind, bytes, executable, mode }: Holding): Content => {
      if (kind === "absent") return ABSENT;
      const id = objectIdOf(bytes, idLength);
      saveDurably(store, id, bytes, now);
      return { kind, id, executable, mode };
    };
    try {
      safe.set(restore, { path, tree, ignored, before: save(present), after: save(target) });
    } catch (error) {
      skipped.push({ path, why: `it could not be saved first (${messageOf(error)})` });
    }
  }
  return { safe, skipped };
}

/** A folder that ends up empty goes too, if it was made since `since`. */
export function carryOut(restores: Restore[], since: number): { restored: string[]; skipped: Skipped[] } {
  const [restored, skipped] = [[] as string[], [] as Skipped[]];
  for (const restore of restores) {
    try {
      write(restore, since);
      restored.push(restore.path);
    } catch (error) {
      skipped.push({ path: restore.path, why: messageOf(error) });
    }
  }
  return { restored, skipped };
}

/** Removes what an undo that was killed left beside these files. */
export function clearLeftovers(files: readonly NetChange[]): void {
  for (const [dir, path] of new Map(files.map(({ path }) => [dirname(path), path]))) {
    if (fileInTheWay(path) || statFile(dir) === "absent") continue;
    for (const name of namesIn(dir).filter(isTempFile)) rmSync(onDisk(join(dir, name)), { force: true });
  }
}

function write({ path, tree, present, stamp, target }: Restore, since: number): void {
  const obstacle = obstacleTo(path, new Set());
  if (obstacle) throw new Error(obstacle);
  const stats = statFile(path);
  if (typeof stats !== "string" && stats.isDirectory()) removeEmptyFolder(path);
  if (stampAt(path) !== stamp) throw new Error("it changed after the preview");
  if (target.kind === "absent") {
    // A file that is older than the turn came with its folder.
    const cameWithFolder = changeTime(path, stats) < since;
    rmSync(onDisk(path));
    return removeFoldersAbove(path, tree, cameWithFolder ? 0 : since);
  }
  mkdirSync(onDisk(dirname(path)), { recursive: true });
  if (target.kind === "link") replaceAtomically(path, (temp) => symlinkSync(target.bytes, temp));
  else writeAtomically(path, target.bytes, { ...accessOf(target, present), durable: true });
}

/** Git knows only whether a file is executable. The rest of its mode is the present's, or a new file's. */
function accessOf({ mode, executable }: Holding, present: Holding): { mode?: number; exactMode?: number } {
  if (mode !== undefined) return { exactMode: mode };
  if (present.mode === undefined) return { mode: executable ? 0o777 : 0o666 };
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
