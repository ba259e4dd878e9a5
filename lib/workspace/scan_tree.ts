import { existsSync } from "node:fs";
import { join } from "node:path";
import { statOf } from "../base/disk.ts";
import { isRawName } from "../base/file_names.ts";
import { once } from "../base/memo.ts";
import type { Env } from "../base/paths.ts";
import { isSecretFile } from "../base/precious_files.ts";
import { displayPath } from "../base/within.ts";
import type { Move } from "../git/history.ts";
import { gitDir, type GitFailure } from "../git/run_git.ts";
import { askStatus, gitStatus, type Status } from "../git/status.ts";
import { unreportedFiles } from "../git/unreported.ts";
import { A_REPO, ABSENT, type Content, hasBytes, NOT_SEEN, sameContent } from "../model/content.ts";
import type { Change, Snapshot, TreeState } from "../model/workspace.ts";
import { isByProduct } from "./by_products.ts";
import type { Checkpoint } from "./checkpoint.ts";
import { type Brought, headAt, type HeadMoves, movesBetween } from "./head_moves.ts";
import { fileReader, type ReadFile } from "./read_file.ts";
import { isWatched, readEntry, snapshotOf, withBase } from "./snapshot.ts";
import { arrivalTime, changeTime, readStamp, stampAt } from "./stamps.ts";
import { walkFolder } from "./walk_folder.ts";

const MAX_UNCOMMITTED_FILES = 20_000;
const WAS_IGNORED: Content = { kind: "unread", why: "ignored", stamp: "" };

/** A work tree at one moment: its commit and all that differs from it. */
export interface TreeView extends TreeState {
  files: Snapshot;
  /** The ignored files and folders that are not among them. */
  ignored(): readonly string[];
}

/** A change whose owner is still to be found. */
export interface Difference extends Pick<Change, "path" | "tree" | "before" | "after" | "at" | "ignored" | "secret"> {
  /** When the file was known to hold `before`, and its stamp then if it was read. */
  since?: number;
  stampBefore?: string;
  brought?: Brought[];
  /** A cache, a log or a build, unless an edit tool wrote it. */
  byProduct?: boolean;
  /** Set when `before` was not committed: what HEAD had. */
  base?: Content;
}

export interface TreeScan {
  view: TreeView;
  differences: Difference[];
  /** Set when the tree is on another commit: the commits that were made here meanwhile. */
  commits?: Move[];
  /** The repos inside it that git neither tracks nor ignores. */
  innerRepos: string[];
}

export interface TreeFailure extends GitFailure {
  /** Its commit is gone, as in a repo that was made anew. The next scan must start afresh. */
  lastViewIsUseless?: boolean;
}

export interface Scanner {
  env: Env;
  checkpoint: Checkpoint | undefined;
  /** When the scan began. */
  at: number;
}

/** What has changed in `tree` since `last`. With no earlier view, what has changed since the time `since`. */
export function scanTree(
  tree: string,
  last: TreeView | undefined,
  since: number,
  scanner: Scanner,
): TreeScan | TreeFailure {
  const { env, checkpoint } = scanner;
  const inGit = existsSync(join(tree, ".git"));
  // A folder that has just become a repo still compares: every file of it was listed.
  const comparable = last && (inGit || last.head === undefined) ? last : undefined;
  const index = inGit ? indexStamp(tree) : undefined;
  const status = inGit ? askStatus(tree, env, listing(scanner)) : folderAsStatus(tree);
  if ("failure" in status) return status;
  const { head, entries } = status;
  const unreported = inGit ? unreportedFiles(tree, head.length, env) : [];
  if ("failure" in unreported) return unreported;
  const present = unreported.filter(({ name }) =>
    comparable?.files.has(name) || stampAt(join(tree, name)) !== "absent"
  );
  const watched = entries.filter(isWatched);
  if (watched.length + present.length > MAX_UNCOMMITTED_FILES) {
    return { failure: "it has more than 20,000 uncommitted files (ignore or commit them)" };
  }
  const read = fileReader(head.length, checkpoint);
  const view: TreeView = {
    head: inGit ? head : undefined,
    index,
    comparedAt: scanner.at,
    files: snapshotOf(tree, watched, present, comparable?.files, comparable?.head === head, read),
    ignored: () => entries.filter((entry) => entry.code === "!!" && !isWatched(entry)).map(({ path }) => path),
  };
  const innerRepos = entries.filter(({ path, code }) => code === "??" && path.endsWith("/"))
    .map(({ path }) => join(tree, path.slice(0, -1)));
  if (!comparable && since === Infinity) return { view, differences: [], innerRepos };

  const lastHead = !inGit ? "" : comparable ? comparable.head ?? "" : headAt(tree, since, env) ?? head;
  const moved = lastHead === head ? undefined : movesBetween(tree, lastHead, head, env);
  if (!moved && lastHead !== head) return { failure: "git could not compare its commits", lastViewIsUseless: true };
  const differences = differencesOf(
    tree,
    comparable,
    view.files,
    moved,
    read,
    comparable && (comparable.comparedAt ?? since),
  );
  return {
    view,
    innerRepos,
    commits: moved?.commits,
    differences: comparable ? differences : atFirstLook(tree, head, differences, since),
  };
}

/**
 * As `scanTree`, for a few `paths` alone, when nothing of the session's could have touched the rest. Git is asked
 * only about those that the last scan did not list. Undefined when that is not enough.
 */
export function scanFiles(tree: string, last: TreeView, paths: string[], scanner: Scanner): TreeScan | undefined {
  if (last.index !== indexStamp(tree) || paths.some((path) => isRawName(path) || path.endsWith(".gitignore"))) {
    return undefined;
  }
  const files = new Map(last.files);
  const read = fileReader(last.head?.length ?? 0, scanner.checkpoint);
  const names = paths.map((path) => displayPath(path, tree));
  const fresh = new Set(names.filter((name) => !files.has(name)));
  if (fresh.size > 0) {
    const pathspecs = [...fresh].map((name) => `:(literal)${name}`);
    const status = gitStatus(tree, scanner.env, [...listing(scanner), "--", ...pathspecs]);
    if (status?.head !== last.head) return undefined;
    for (const entry of status!.entries) {
      if (isWatched(entry) && !files.has(entry.path)) files.set(entry.path, readEntry(tree, entry, undefined, read));
    }
  }
  for (const name of names) {
    const old = last.files.get(name);
    if (old) files.set(name, { ...withBase(read(join(tree, name), old), old.base, old), ignored: old.ignored });
  }
  return { view: { ...last, files }, differences: differencesOf(tree, last, files, undefined, read), innerRepos: [] };
}

/** Git names an ignored folder without looking into it. */
function listing({ checkpoint }: Scanner): string[] {
  return ["--untracked-files=all", ...checkpoint ? ["--ignored=matching"] : []];
}

function indexStamp(tree: string): string {
  return stampAt(join(gitDir(tree) ?? tree, "index"));
}

/** In a tree that is older than the last scan, a file may have held uncommitted work that we never saw. */
function atFirstLook(tree: string, head: string, differences: Difference[], since: number): Difference[] {
  const [folderMade, repoMade] = [tree, join(tree, ".git")].map((path) => statOf(path)?.birthtimeMs ?? 0);
  const isNew = Math.min(folderMade!, repoMade!) >= since;
  return [
    ...differences.filter(({ at }) => at >= since).map((one) => isNew ? one : { ...one, before: NOT_SEEN }),
    ...repoMade! >= since && head !== ""
      ? [{ path: tree, tree, before: ABSENT, after: A_REPO, at: repoMade!, ignored: true }]
      : [],
  ];
}

function secretIds(snapshots: Snapshot[]): Set<string> {
  return new Set(
    snapshots.flatMap((files) => [...files]).flatMap(([name, { content, stamp }]) =>
      hasBytes(content) && isSecretFile(name) && readStamp(stamp).size > 0 ? content.id : []
    ),
  );
}

function differencesOf(
  tree: string,
  last: TreeView | undefined,
  now: Snapshot,
  moves: HeadMoves | undefined,
  read: ReadFile,
  lastScanAt?: number,
): Difference[] {
  const was: Snapshot = last?.files ?? new Map();
  const ignoredBefore = once(() => new Set(last?.ignored()));
  const wasIgnored = (name: string): boolean =>
    ignoredBefore().size > 0 &&
    (ignoredBefore().has(name) ||
      [...name.matchAll(/\//g)].some(({ index }) => ignoredBefore().has(name.slice(0, index + 1))));
  const secrets = once(() => secretIds([was, now]));
  const differences: Difference[] = [];
  for (const name of new Set([...was.keys(), ...now.keys(), ...moves?.files.keys() ?? []])) {
    const [old, current, moved] = [was.get(name), now.get(name), moves?.files.get(name)];
    if (old && old === current) continue;
    const path = join(tree, name);
    // A file that is no longer listed may just have been committed, or ignored.
    const unlisted = old && !current ? read(path, old).content : undefined;
    if (unlisted && sameContent(unlisted, old!.content)) continue;
    const base = old?.base ?? moved?.before ?? current!.base;
    const tracked = base.kind !== "absent";
    const before = old?.content ?? (!tracked && wasIgnored(name) ? WAS_IGNORED : base);
    const after = current?.content ?? moved?.after ?? (tracked ? base : unlisted!);
    if (sameContent(before, after)) continue;
    differences.push({
      path,
      tree,
      before,
      after,
      at: lastScanAt && before !== WAS_IGNORED ? arrivalTime(path, tree, lastScanAt) : changeTime(path),
      secret: (!tracked && [before, after].some((one) => hasBytes(one) && secrets().has(one.id))) || undefined,
      ignored: (current ?? old)?.ignored,
      base: old && !sameContent(before, base) ? base : undefined,
      since: last?.comparedAt,
      stampBefore: old?.stamp,
      brought: moves?.brought.get(name),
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
