// What an undo would write, and what it would leave.
import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { nameFromBytes, onDisk } from "../../base/file_names.ts";
import type { Env } from "../../base/paths.ts";
import { A_REPO, ABSENT, type Content, hasBytes, sameContent } from "../../model/content.ts";
import type { Change } from "../../model/workspace.ts";
import type { NetChange } from "../changes.ts";
import { bytesAt, contentOf } from "../read_file.ts";
import { savedBytes, type Unavailable } from "../saved_bytes.ts";
import { stampOf, statFile } from "../stamps.ts";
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
}

export interface Skipped extends Unavailable {
  path: string;
}

export interface Plan {
  /** Deletions come first, since one may clear the way for a file. */
  restores: Restore[];
  skipped: Skipped[];
}

export interface Planner {
  stateDir: string;
  env: Env;
  /** A larger file cannot be saved, and so is not written over. */
  maxFileBytes: number;
}

export function planUndo(changes: readonly Change[], planner: Planner): Plan {
  const stretches = ownStretches(changes);
  const unclear = new Map<string, string>();
  for (const { path, owner, mixed, call, before, after } of changes) {
    if (sameContent(after, A_REPO)) {
      if (owner === "own") unclear.set(path, "it is a new repo, and what is committed in it stays");
    } else if (owner === "own" && mixed) {
      unclear.set(path, "someone else wrote to it too, and the two cannot be told apart");
    } else if (owner !== "unclear" || stretches.has(path)) continue;
    else if (before.kind === "unread" && before.why === "ignored") unclear.set(path, "it only stopped being ignored");
    else if (call) unclear.set(path, "it is not clear who changed it");
  }
  const plan = planStretches([...stretches.values()].filter(([first]) => !unclear.has(first!.path)), planner);
  return { ...plan, skipped: [...plan.skipped, ...Array.from(unclear, ([path, why]) => ({ path, why }))] };
}

/** Each list holds the changes to take back in one file, oldest first. */
export function planStretches(
  files: readonly (readonly NetChange[])[],
  { stateDir, env, maxFileBytes }: Planner,
): Plan {
  const bytesOf = savedBytes(stateDir, files.flat(), env);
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
  const deletions = plan.restores.filter(({ target }) => target.kind === "absent");
  const deleted = new Set(deletions.map(({ path }) => path));
  const writes = plan.restores.filter(({ path }) => {
    const why = deleted.has(path) ? undefined : obstacleTo(path, deleted);
    if (why) plan.skipped.push({ path, why });
    return !why && !deleted.has(path);
  });
  return { ...plan, restores: [...deletions, ...writes] };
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
