// Which of a turn's changes the user has taken back.
import type { Change } from "../model/workspace.ts";
import type { UndoRecord } from "../store/undos.ts";
import { groundOf, ownNetChanges } from "../workspace/changes.ts";

/** The files of one turn's `changes` that these undos took back whole. One to green may begin in mid-turn. */
export function undonePaths(changes: readonly Change[], undos: readonly UndoRecord[], withIgnored = false): string[] {
  if (undos.length === 0) return [];
  const taken = undos.map(({ scans, files }) => ({
    scans,
    paths: new Set(files.flatMap(({ path, partly }) => partly ? [] : path)),
  }));
  const isUndone = ({ path, scan }: Change): boolean =>
    taken.some(({ scans, paths }) => scans && paths.has(path) && scan >= scans.first && scan <= scans.last);
  const standing = new Set(changes.filter((one) => one.owner === "own" && !isUndone(one)).map(({ path }) => path));
  return ownNetChanges(changes, withIgnored).map(({ path }) => path).filter((path) => !standing.has(path));
}

export function isAllUndone(changes: readonly Change[], undos: readonly UndoRecord[]): boolean {
  const { length } = undonePaths(changes, undos, true);
  return length > 0 && length === ownNetChanges(changes, true).length &&
    !changes.some((one) => groundOf(one) === "unclear");
}
