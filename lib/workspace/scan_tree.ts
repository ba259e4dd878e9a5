import { existsSync } from "node:fs";
import { join } from "node:path";
import { isRawName } from "../base/file_names.ts";
import type { Env } from "../base/paths.ts";
import { displayPath } from "../base/within.ts";
import { filesBetween, filesOfCommits, headMoves, type Move } from "../git/history.ts";
import { gitDir, type GitFailure } from "../git/run_git.ts";
import { askStatus, contentInGit, gitStatus, type Status } from "../git/status.ts";
import { type UnreportedFile, unreportedFiles } from "../git/unreported.ts";
import { type Content, sameContent } from "../model/content.ts";
import type { Change, FileState, Snapshot, TreeState } from "../model/workspace.ts";
import { isByProduct } from "./by_products.ts";
import { changeTime, fileReader, type OnDisk, type ReadFile, stampAt } from "./read_file.ts";
import { walkFolder } from "./walk_folder.ts";

const MAX_UNCOMMITTED_FILES = 20_000;

/** A work tree at one moment: its commit and all that differs from it. */
export interface TreeView extends TreeState {
  files: Snapshot;
}

/** A change whose owner is still to be found. */
export interface Difference extends Pick<Change, "path" | "tree" | "before" | "after" | "at"> {
  fromCheckout?: boolean;
  /** A cache, a log or a build, unless an edit tool wrote it. */
  byProduct?: boolean;
}

export interface TreeScan {
  view: TreeView;
  differences: Difference[];
  /** Set when the tree is on another commit: the commits that were made here meanwhile. */
  commits?: Move[];
}

export interface TreeFailure extends GitFailure {
  /** Its commit is gone, as in a repo that was made anew. The next scan must start afresh. */
  lastViewIsUseless?: boolean;
}

/** What has changed in `tree` since `last`. With no earlier view, what has changed since the time `since`. */
export function scanTree(tree: string, last: TreeView | undefined, since: number, env: Env): TreeScan | TreeFailure {
  const inGit = existsSync(join(tree, ".git"));
  const comparable = last && (last.head !== undefined) === inGit ? last : undefined;
  const index = inGit ? indexStamp(tree) : undefined;
  const status = inGit ? askStatus(tree, env, ["--untracked-files=all"]) : folderAsStatus(tree);
  if ("failure" in status) return status;
  const unreported = inGit ? unreportedFiles(tree, status.head.length, env) : [];
  if ("failure" in unreported) return unreported;
  const read = fileReader(status.head.length);
  const listed = unreported.filter(({ name }) => comparable?.files.has(name) || stampAt(join(tree, name)) !== "absent");
  if (status.entries.length + listed.length > MAX_UNCOMMITTED_FILES) {
    return { failure: "it has more than 20,000 uncommitted files (ignore or commit them)" };
  }
  const files = snapshotOf(tree, status, listed, comparable, read);
  const view: TreeView = { head: inGit ? status.head : undefined, index, files };
  if (!comparable && since === Infinity) return { view, differences: [] };

  const lastHead = !inGit ? "" : comparable?.head ?? headAt(tree, since, env) ?? status.head;
  const moved = lastHead === status.head ? undefined : movesSince(tree, lastHead, status.head, env);
  if (moved && "failure" in moved) return moved;
  const differences = differencesOf(tree, comparable?.files ?? new Map(), files, moved, read);
  return { view, differences: differences.filter(({ at }) => comparable || at >= since), commits: moved?.commits };
}

/**
 * As `scanTree`, for a few `paths` alone, when nothing of the session's could have touched the rest. Git is asked
 * only about those that the last scan did not list. Undefined when that is not enough.
 */
export function scanFiles(tree: string, last: TreeView, paths: string[], env: Env): TreeScan | undefined {
  if (last.index !== indexStamp(tree) || paths.some(isRawName)) return undefined;
  const files = new Map(last.files);
  const names = paths.map((path) => displayPath(path, tree));
  const fresh = names.filter((name) => !files.has(name));
  if (fresh.length > 0) {
    const status = gitStatus(tree, env, ["--untracked-files=all", "--", ...fresh.map((name) => `:(literal)${name}`)]);
    if (status?.head !== last.head) return undefined;
    for (const { path, base, baseMode } of status!.entries) {
      files.set(path, { content: contentInGit(base, baseMode), stamp: "", base: contentInGit(base, baseMode) });
    }
  }
  const read = fileReader(last.head?.length ?? 0);
  const differences = names.flatMap((name): Difference[] => {
    const [path, old] = [join(tree, name), files.get(name)];
    if (!old) return [];
    const current = withBase(read(path, old), old.base, old);
    files.set(name, current);
    const change = { path, tree, before: old.content, after: current.content };
    return sameContent(change.before, change.after) ? [] : [{ ...change, at: changeTime(path) }];
  });
  return { view: { ...last, files }, differences };
}

function indexStamp(tree: string): string {
  return stampAt(join(gitDir(tree) ?? tree, "index"));
}

function snapshotOf(
  tree: string,
  { head, entries }: Status,
  unreported: UnreportedFile[],
  last: TreeView | undefined,
  read: ReadFile,
): Snapshot {
  const files: Snapshot = new Map();
  for (const { path: name, base, baseMode } of entries) {
    const old = last?.files.get(name);
    files.set(name, withBase(read(join(tree, name), old), contentInGit(base, baseMode), old));
  }
  for (const { name, id, why } of unreported) {
    const [old, listed] = [last?.files.get(name), files.get(name)];
    const now = listed ?? read(join(tree, name), old);
    // Behind a filter, only an earlier look at the disk tells what the unchanged file holds.
    const unchanged = !listed ? now.content : old && last!.head === head ? old.base : listed.base;
    const base = why === "filtered" ? unchanged : listed?.base ?? contentInGit(id);
    files.set(name, withBase(now.stamp === old?.stamp ? old : now, base, old));
  }
  return files;
}

/** Keeps the old object for a file that is the same, which tells the store that there is nothing to write. */
function withBase(now: OnDisk, base: Content, old: FileState | undefined): FileState {
  return now === old && sameContent(old.base, base) ? old : { ...now, base };
}

interface HeadMoves {
  files: Map<string, { before: Content; after: Content }>;
  commits: Move[];
  /** The files in those commits. Undefined when every move was one, or no reflog tells. */
  authored?: Set<string>;
}

function differencesOf(
  tree: string,
  was: Snapshot,
  now: Snapshot,
  moves: HeadMoves | undefined,
  read: ReadFile,
): Difference[] {
  const differences: Difference[] = [];
  for (const name of new Set([...was.keys(), ...now.keys(), ...moves?.files.keys() ?? []])) {
    const [old, current, moved] = [was.get(name), now.get(name), moves?.files.get(name)];
    if (old && old === current) continue;
    const path = join(tree, name);
    // A file that is no longer listed may just have been committed, or ignored.
    const unlisted = old && !current ? read(path, old).content : undefined;
    if (unlisted && sameContent(unlisted, old!.content)) continue;
    const tracked = (old?.base ?? moved?.before ?? current!.base).kind !== "absent";
    const before = old?.content ?? moved?.before ?? current!.base;
    const after = current?.content ?? moved?.after ?? (tracked ? old!.base : unlisted!);
    if (sameContent(before, after)) continue;
    differences.push({
      path,
      tree,
      before,
      after,
      at: changeTime(path),
      fromCheckout: !old && !current && moves?.authored !== undefined && !moves.authored.has(name),
      byProduct: isByProduct(name, tracked) || (!tracked && (current?.program ?? old?.program)),
    });
  }
  return differences;
}

function folderAsStatus(tree: string): Status | GitFailure {
  const files = walkFolder(tree);
  return files
    ? { head: "", entries: files.map((path) => ({ path, code: "??", base: "" })) }
    : { failure: "it is no git repo, and has more than 5,000 entries (run `git init` there)" };
}

/** The commit from before the work that was committed since `time`. */
function headAt(tree: string, time: number, env: Env): string | undefined {
  const moves = headMoves(tree, env);
  return (moves.find((move) => !move.authored || move.at + 1000 <= time) ?? moves.at(-1))?.to;
}

function movesSince(tree: string, from: string, to: string, env: Env): HeadMoves | TreeFailure {
  const files = filesBetween(tree, from, to, env);
  if (!files) return { failure: "git could not compare its commits", lastViewIsUseless: true };
  const moves = headMoves(tree, env);
  const start = moves.findIndex((move) => move.to === from);
  const recent = start < 0 ? moves : moves.slice(0, start);
  const commits = recent.filter((move) => move.authored).reverse();
  const mixed = files.size > 0 && commits.length < recent.length;
  return { files, commits, authored: mixed ? filesOfCommits(tree, commits.map((move) => move.to), env) : undefined };
}
