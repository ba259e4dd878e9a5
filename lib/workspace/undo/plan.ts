// What an undo would write, and what it would leave.
import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { nameFromBytes, onDisk } from "../../base/file_names.ts";
import type { Env } from "../../base/paths.ts";
import { sha256 } from "../../base/sha256.ts";
import { objectIdOf } from "../../git/object_id.ts";
import { A_REPO, ABSENT, type Content, hasBytes, sameContent } from "../../model/content.ts";
import type { Change } from "../../model/workspace.ts";
import type { UndoneFile } from "../../store/undos.ts";
import { doubtAbout, groundOf, isOwnWork, type NetChange } from "../changes.ts";
import { bytesAt, contentOf } from "../read_file.ts";
import { type SavedBytes, savedBytes, type Unavailable } from "../saved_bytes.ts";
import { stampOf, statFile } from "../stamps.ts";
import { findMoves } from "./moves.ts";
import { type Holding, ownStretches, revert, sameHolding } from "./revert.ts";

/** One file to write or delete. */
export interface Restore {
  path: string;
  tree: string;
  ignored?: boolean;
  present: Holding;
  /** The present's stamp. A file that no longer has it is left alone. */
  stamp: string;
  target: Holding;
  idLength: number;
  /** Restores with the same one are carried out together, or not at all. */
  move?: string;
  /** Some of what it takes back is only inferred to be the agent's. */
  inferred?: boolean;
  /** The agent's edit tools wrote all that it displaces, so that need not be kept. */
  onlyEdits?: boolean;
}

export interface Skipped extends Unavailable {
  path: string;
}

export interface Plan {
  restores: Restore[];
  skipped: Skipped[];
}

export interface Planner {
  stateDir: string;
  env: Env;
  /** A larger file cannot be saved, and so is not written over. */
  maxFileBytes: number;
}

export const HALF_A_MOVE = "it is part of a move that cannot be taken back whole";

/** With `chosen`, only those paths are taken back, and the rest of any move that they are part of. */
export function planUndo(changes: readonly Change[], planner: Planner, chosen?: ReadonlySet<string>): Plan {
  const suspects = changes.filter(({ owner }) => owner === "own" || owner === "unclear" || owner === "runner");
  const spares = new Map(suspects.flatMap(({ path, after }) => hasBytes(after) ? [[after.id, path]] : []));
  const bytesOf = savedBytes(planner.stateDir, suspects, planner.env, spares);
  const { moveOf, traced } = findMoves(suspects, bytesOf);
  const chosenMoves = new Set([...chosen ?? []].flatMap((path) => moveOf.get(path) ?? []));
  const isWanted = (path: string): boolean => !chosen || chosen.has(path) || chosenMoves.has(moveOf.get(path)!);
  const byPath = Map.groupBy(suspects.filter(({ path }) => isWanted(path)), ({ path }) => path);

  const [taken, left, stuck] = [[] as Change[], [] as Skipped[], [] as string[]];
  for (const [path, steps] of byPath) {
    const reasons = steps.map((step) => whyLeft(step, traced));
    const own = steps.filter((step, at) => isOwnWork(step) && !reasons[at]);
    if (!steps.some(({ mixed }) => mixed)) taken.push(...own);
    const at = reasons.findIndex(Boolean);
    if (at >= 0) left.push({ path, why: reasons[at]! });
    if (own.length === 0) stuck.push(path);
  }
  const plan = planStretches([...ownStretches(taken).values()], bytesOf, planner);
  const restores = plan.restores.map((restore): Restore => {
    const { path, present, idLength } = restore;
    const steps = byPath.get(path)!;
    const { after } = steps.at(-1)!;
    const onlyEdits = steps.every((step) => step.byEditTool && isOwnWork(step)) &&
      ownStretches(steps).get(path)?.length === 1 && hasBytes(after) &&
      after.id === objectIdOf(present.bytes, idLength);
    return { ...restore, inferred: steps.some((step) => groundOf(step) === "inferred"), onlyEdits };
  });
  const failed = new Set(plan.skipped.map(({ path }) => path));
  const written = new Set(restores.map(({ path }) => path));
  const remains = (path: string): boolean => written.has(path) || !isAsBefore(byPath.get(path)![0]!, planner);
  const skipped = [...plan.skipped, ...left.filter(({ path }) => !failed.has(path) && remains(path))];
  return settle({ restores, skipped }, moveOf, stuck);
}

/** Takes back what an undo wrote. What the checkpoints no longer have comes from its kept folder. */
export function planRedo(files: readonly UndoneFile[], planner: Planner): Plan {
  const spares = new Map(files.flatMap(({ before, kept }) => kept && hasBytes(before) ? [[before.id, kept]] : []));
  const bytesOf = savedBytes(planner.stateDir, files, planner.env, spares);
  const plan = planStretches([...Map.groupBy(files, ({ path }) => path).values()], bytesOf, planner);
  return settle(plan, new Map(files.flatMap(({ path, move }) => move ? [[path, move]] : [])), []);
}

/** Two plans have the same digest only if they write the same over the same, and leave the same. */
export function digestOf({ restores, skipped }: Plan): string {
  const writes = restores.map((
    { path, stamp, target: { bytes, ...rest } },
  ) => [path, stamp, objectIdOf(bytes, 64), rest]);
  return sha256(JSON.stringify([writes, skipped])).slice(0, 16);
}

/** Undefined for a change that undo takes back, or has no need to mention. */
function whyLeft(change: Change, traced: ReadonlySet<Change>): string | undefined {
  const { owner, before, after, arrived, movedFrom } = change;
  if (sameContent(after, A_REPO)) {
    return owner === "own" ? "it is a new repo, and what is committed in it stays" : undefined;
  }
  if (before.kind === "unread" && before.why === "ignored" && owner !== "own") return "it only stopped being ignored";
  if (groundOf(change) === "unclear") return doubtAbout(change);
  if (owner !== "own" || !arrived || hasBytes(before) || traced.has(change)) return undefined;
  return `it was ${movedFrom ? `moved here from ${movedFrom}` : "moved here or uncovered"}, and may be the only copy`;
}

function isAsBefore({ path, before }: Change, { maxFileBytes }: Planner): boolean {
  const found = readPresent(path, hasBytes(before) ? before.id.length : 0, maxFileBytes);
  return !("why" in found) && statFile(join(path, ".git")) === "absent" && sameContent(found.content, before);
}

/** Each list holds the changes to take back in one file, oldest first. */
function planStretches(files: readonly (readonly NetChange[])[], bytesOf: SavedBytes, { maxFileBytes }: Planner): Plan {
  const plan: Plan = { restores: [], skipped: [] };
  for (const stretches of files) {
    const { path, tree, ignored, before, after } = stretches.at(-1)!;
    const idLength = [after, before].find(hasBytes)?.id.length ?? 0;
    const found = readPresent(path, idLength, maxFileBytes);
    const target = "why" in found ? found : revert(stretches, found.present, found.content, bytesOf);
    if ("why" in target) plan.skipped.push({ path, why: target.why });
    else if (!("why" in found) && !sameHolding(found.present, target)) {
      plan.restores.push({ path, tree, ignored, present: found.present, stamp: found.stamp, target, idLength });
    }
  }
  return plan;
}

/** Drops each restore that something is in the way of, and each move of which a part is left or `stuck`. */
function settle(plan: Plan, moveOf: ReadonlyMap<string, string>, stuck: string[]): Plan {
  const skipped = new Map(plan.skipped.map((one) => [one.path, one]));
  let restores = plan.restores.map((restore) => ({ ...restore, move: moveOf.get(restore.path) }));
  // A deletion that is dropped may have cleared the way for another file.
  for (let last = -1; last !== restores.length;) {
    last = restores.length;
    const deleted = new Set(restores.filter(({ target }) => target.kind === "absent").map(({ path }) => path));
    const broken = new Set([...stuck, ...skipped.keys()].flatMap((path) => moveOf.get(path) ?? []));
    restores = restores.filter(({ path, move }) => {
      const why = broken.has(move!) ? HALF_A_MOVE : deleted.has(path) ? undefined : obstacleTo(path, deleted);
      if (why && !skipped.has(path)) skipped.set(path, { path, why });
      return !why;
    });
  }
  const moved = new Map(
    restores.flatMap(({ move, present, target }) => move && target.kind === "absent" ? [[move, present]] : []),
  );
  return { restores: restores.map((one) => withModeOf(moved.get(one.move!), one)), skipped: [...skipped.values()] };
}

/** Git does not keep a file's mode, but a move does. */
function withModeOf(moved: Holding | undefined, restore: Restore): Restore {
  const { target } = restore;
  const fits = target.kind === "file" && target.mode === undefined && moved?.executable === target.executable;
  return fits ? { ...restore, target: { ...target, mode: moved?.mode } } : restore;
}

function readPresent(
  path: string,
  idLength: number,
  maxFileBytes: number,
): { present: Holding; content: Content; stamp: string } | Unavailable {
  const stats = fileInTheWay(path) ? "absent" : statFile(path);
  if (stats === "absent" || (stats !== "unreadable" && stats.isDirectory())) {
    return { present: { kind: "absent", bytes: Buffer.alloc(0) }, content: ABSENT, stamp: "absent" };
  }
  if (stats !== "unreadable" && stats.size > maxFileBytes) {
    return { why: "it is too big to save first (checkpoints.maxFileMB)" };
  }
  const bytes = stats !== "unreadable" && (stats.isFile() || stats.isSymbolicLink()) && bytesAt(path, stats);
  if (!bytes) return { why: "it cannot be read, so it could not be saved first" };
  const content = contentOf(bytes, stats.mode, idLength);
  const { kind, executable, mode } = content;
  return { present: { kind, bytes, executable, mode }, content, stamp: stampOf(stats) };
}

/** Why nothing may be written at `path`, once the files in `deleted` are gone. */
export function obstacleTo(path: string, deleted: ReadonlySet<string>): string | undefined {
  const blocker = fileInTheWay(path);
  if (blocker) return deleted.has(blocker) ? undefined : `${blocker} is now a link or a file, not a folder`;
  const stats = statFile(path);
  return typeof stats !== "string" && stats.isDirectory() && holdsFiles(path, deleted)
    ? "a folder is in its place"
    : undefined;
}

/** The first folder above `path` that is really a link or a file. A path is recorded with none, so it is new. */
export function fileInTheWay(path: string): string | undefined {
  const folders: string[] = [];
  for (let dir = dirname(path); dir !== dirname(dir); dir = dirname(dir)) folders.unshift(dir);
  return folders.find((dir) => {
    const stats = statFile(dir);
    return typeof stats !== "string" && !stats.isDirectory();
  });
}

function holdsFiles(dir: string, deleted: ReadonlySet<string>): boolean {
  return namesIn(dir).some((name) => {
    const [inner, stats] = [join(dir, name), statFile(join(dir, name))];
    return typeof stats !== "string" && stats.isDirectory() ? holdsFiles(inner, deleted) : !deleted.has(inner);
  });
}

export function namesIn(dir: string): string[] {
  return readdirSync(onDisk(dir), "buffer").map((name) => nameFromBytes(Buffer.from(name)));
}
