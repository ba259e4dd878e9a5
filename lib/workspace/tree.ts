import { existsSync } from "node:fs";
import { join } from "node:path";
import { filesBetween, filesOfCommits, headMoves } from "../git/history.ts";
import { gitStatus, type Status } from "../git/status.ts";
import type { Env } from "../base/paths.ts";
import { displayPath } from "../base/within.ts";
import { isByProduct } from "./by_products.ts";
import { changeTime, fileReader, type FileState } from "./content.ts";
import { walkFolder } from "./walk_folder.ts";

const MAX_UNCOMMITTED_FILES = 20_000;

/** A work tree at one moment: its commit and all that differs from it. Outside git, every file. */
export interface Snapshot {
  /** Undefined outside git. */
  head?: string;
  files: [path: string, state: FileState & { base: string }][];
}

export interface Change {
  /** Absolute. */
  path: string;
  tree: string;
  /** Contents; empty for no file. */
  before: string;
  after: string;
  at: number;
  /** A pull or checkout brought it. */
  brought: boolean;
  /** A cache, a log or a build, unless an edit tool wrote it. */
  byProduct?: boolean;
}

export interface TreeLook {
  snapshot: Snapshot;
  changes: Change[];
  headMoved: boolean;
}

/**
 * What has changed in `tree` since `last`. With no earlier snapshot, what has changed since the time `since`, as far
 * as can be told. Undefined when the tree cannot be read within the limits.
 */
export function lookAtTree(tree: string, last: Snapshot | undefined, since: number, env: Env): TreeLook | undefined {
  const inGit = existsSync(join(tree, ".git"));
  const status = inGit ? gitStatus(tree, env) : folderAsStatus(tree);
  if (!status || status.entries.length > MAX_UNCOMMITTED_FILES) return undefined;
  const comparable = last && (last.head !== undefined) === inGit ? last : undefined;
  const was = new Map(comparable?.files);
  const read = fileReader(status.head.length);
  const now = new Map(
    status.entries.map(({ path, base }) => [path, { ...read(join(tree, path), was.get(path)), base }]),
  );
  const snapshot: Snapshot = { head: inGit ? status.head : undefined, files: [...now] };
  if (!comparable && since === Infinity) return { snapshot, changes: [], headMoved: false };

  const lastHead = !inGit ? "" : comparable?.head ?? headAt(tree, since, env) ?? status.head;
  const committed = lastHead === status.head ? undefined : filesBetween(tree, lastHead, status.head, env);
  const authored = committed && committed.size > 0 ? authoredFiles(tree, lastHead, env) : undefined;

  const changes: Change[] = [];
  for (const name of new Set([...was.keys(), ...now.keys(), ...committed?.keys() ?? []])) {
    const path = join(tree, name);
    const [old, current, moved] = [was.get(name), now.get(name), committed?.get(name)];
    // A file that is no longer listed may just have been committed, or ignored.
    if (old && !current && read(path, old).content === old.content) continue;
    const before = old?.content ?? moved?.before ?? current!.base;
    const after = current?.content ?? moved?.after ?? old!.base;
    if (before === after) continue;
    const at = changeTime(path);
    const brought = !old && !current && authored !== undefined && !authored.has(name);
    const tracked = (old?.base ?? moved?.before ?? current!.base) !== "";
    const byProduct = isByProduct(name, tracked) || (!tracked && (current?.program ?? old?.program));
    if (comparable || at >= since) changes.push({ path, tree, before, after, at, brought, byProduct });
  }
  return { snapshot, changes, headMoved: lastHead !== status.head };
}

/**
 * As `lookAtTree`, for a few `paths` alone, when nothing of the session's could have touched the rest. Git is asked
 * only about those that the last look did not list. Undefined when that is not enough.
 */
export function lookAtFiles(tree: string, last: Snapshot, paths: string[], env: Env): TreeLook | undefined {
  const files = new Map(last.files);
  const names = paths.map((path) => displayPath(path, tree));
  const fresh = names.filter((name) => !files.has(name));
  const status = fresh.length > 0
    ? gitStatus(tree, env, ["--untracked-files=all", "--", ...fresh.map((name) => `:(literal)${name}`)])
    : undefined;
  if (fresh.length > 0 && (!status || status.head !== last.head)) return undefined;
  for (const { path, base } of status?.entries ?? []) files.set(path, { content: base, stamp: "", base });

  const read = fileReader(last.head?.length ?? 0);
  const changes = names.flatMap((name): Change[] => {
    const [path, old] = [join(tree, name), files.get(name)];
    if (!old) return [];
    const current = read(path, old);
    files.set(name, { ...current, base: old.base });
    const change = { path, tree, before: old.content, after: current.content, brought: false };
    return change.before === change.after ? [] : [{ ...change, at: changeTime(path) }];
  });
  return { snapshot: { head: last.head, files: [...files] }, changes, headMoved: false };
}

function folderAsStatus(tree: string): Status | undefined {
  const files = walkFolder(tree);
  return files && { head: "", entries: files.map((path) => ({ path, code: "??", base: "" })) };
}

/** The commit from before the work that was committed since `time`. */
function headAt(tree: string, time: number, env: Env): string | undefined {
  const moves = headMoves(tree, env);
  return (moves.find((move) => !move.authored || move.at + 1000 <= time) ?? moves.at(-1))?.to;
}

/** The files in commits that were made here since HEAD was `from`. Undefined with no reflog to tell. */
function authoredFiles(tree: string, from: string, env: Env): Set<string> | undefined {
  const moves = headMoves(tree, env);
  const start = moves.findIndex((move) => move.to === from);
  const recent = start < 0 ? moves : moves.slice(0, start);
  if (recent.every((move) => move.authored)) return undefined;
  return filesOfCommits(tree, recent.filter((move) => move.authored).map((move) => move.to), env);
}
