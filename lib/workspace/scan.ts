// Looks at the files, and changes nothing. This is the slow part of an event, so it holds no lock.
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Env, homeDir } from "../base/paths.ts";
import type { Config } from "../config/config.ts";
import { gitTopLevel, realPath } from "../base/project_root.ts";
import { displayPath, isWithin } from "../base/within.ts";
import { belongsToProject } from "../git/worktrees.ts";
import { A_REPO, ABSENT, NOT_SEEN, sameContent } from "../model/content.ts";
import type { Session } from "../model/session.ts";
import type { OwnFile, WritingCall } from "../model/workspace.ts";
import { callsAfter } from "../store/calls.ts";
import { lastChangeKey, loadIgnored, loadOwnFiles, loadSnapshot } from "../store/files.ts";
import { lastSequence } from "../store/marks.ts";
import type { Store } from "../store/store.ts";
import { isByProduct } from "./by_products.ts";
import { type Checkpoint, newCheckpoint } from "./checkpoint.ts";
import { fileReader } from "./read_file.ts";
import { changeTime, stampAt } from "./stamps.ts";
import {
  type Difference,
  scanFiles,
  type Scanner,
  scanTree,
  type TreeFailure,
  type TreeScan,
  type TreeView,
} from "./scan_tree.ts";

const MAX_TREES = 32;
/** No further tree is begun after this. */
const SCAN_BUDGET_MS = 8000;
const MAX_NAMED_FILES = 100;

export interface Scan {
  /** The number of the scan that it was compared with. */
  after: number;
  /** The sequence number of the last event before it. */
  through: number;
  at: number;
  endedAt: number;
  trees: Map<string, { last: TreeView | undefined; found: TreeScan | TreeFailure | "gone" }>;
  differences: Difference[];
  ownFiles: Map<string, OwnFile>;
  checkpoint: Checkpoint | undefined;
  /** The key of the last change that any session had stored before it. */
  lastChange: number;
}

export interface ScanOptions {
  env: Env;
  clock(): number;
  /** Look at every file, even where the session's own calls could have changed only a few. */
  thorough: boolean;
  checkpoints: Config["checkpoints"];
  /** More work trees, in which a call is about to work. */
  trees?: readonly string[];
  /** The files that an undo has just written. */
  undone?: ReadonlySet<string>;
}

/** Scans the project, its submodules, and each worktree or inner repo that the session's own calls worked in. */
export function scanWorkspace(store: Store, session: Session, options: ScanOptions): Scan {
  const at = options.clock();
  return { ...scanTrees(store, session, options, at), at, endedAt: options.clock() };
}

function scanTrees(store: Store, session: Session, options: ScanOptions, at: number): Omit<Scan, "at" | "endedAt"> {
  const { env, thorough } = options;
  const scanner: Scanner = { env, at, checkpoint: newCheckpoint(store.dir, options.checkpoints) };
  const { key, root, workspace } = session;
  const scan: Omit<Scan, "at" | "endedAt"> = {
    after: workspace.scans,
    through: lastSequence(store),
    trees: new Map(),
    differences: [],
    ownFiles: loadOwnFiles(store, key),
    checkpoint: scanner.checkpoint,
    lastChange: lastChangeKey(store),
  };
  const lastView = (tree: string): TreeView | undefined =>
    workspace.trees[tree] &&
    { ...workspace.trees[tree], files: loadSnapshot(store, key, tree), ignored: () => loadIgnored(store, key, tree) };
  const calls = callsAfter(store, workspace.attributedThrough).filter((call) => call.session === key);

  const last = lastView(root);
  const short = !thorough && !workspace.noBaseline && last && scanEdits(root, last, calls, scan.ownFiles, scanner);
  if (short) return { ...scan, trees: new Map([[root, { last, found: short }]]), differences: short.differences };

  // With no call and no earlier scan, only a starting point is wanted.
  const since = calls.length === 0 && !workspace.scannedAt ? Infinity : workspace.scannedAt ?? session.startedAt;
  const touched = [...new Set([...options.trees ?? [], ...calls.flatMap((call) => call.trees)])].filter((tree) =>
    belongsToProject(tree, root)
  );
  const trees = new Set([root, ...touched, ...Object.keys(workspace.trees)]);
  const started = performance.now();
  for (const tree of trees) {
    const view = tree === root ? last : lastView(tree);
    const found = !existsSync(tree)
      ? "gone"
      : isWithin(realPath(homeDir(env)), tree)
      ? { failure: "a home folder is never scanned (start the agent in a project's folder)" }
      : scan.trees.size >= MAX_TREES || performance.now() - started > SCAN_BUDGET_MS
      ? { failure: `a scan ends after ${MAX_TREES} work trees or ${SCAN_BUDGET_MS / 1000} s` }
      : scanTree(tree, view, since, scanner);
    scan.trees.set(tree, { last: view, found });
    if (found === "gone") {
      if (view) scan.differences = scan.differences.concat(lostWith(tree, view, scanner));
      continue;
    }
    // A checkpoint needs an inner repo from before any call. Without one, it is scanned once a call could have changed it.
    const inner = "failure" in found ? [] : found.innerRepos;
    if (scanner.checkpoint || calls.length > 0) {
      for (const repo of [...submodulesOf(tree), ...inner]) if (trees.size < MAX_TREES) trees.add(repo);
    }
    const edits = calls.filter(({ ended = Infinity }) => ended > workspace.scannedThrough);
    const seen = "failure" in found ? editsWithin(tree, edits, scan.ownFiles, view) : found.differences;
    const lostRepo = view?.head !== undefined &&
      ("failure" in found ? found.lastViewIsUseless : found.view.head === undefined);
    const lost = lostRepo ? lostWith(tree, view, scanner) : [];
    scan.differences = scan.differences.concat(
      lost,
      lostRepo ? seen.filter(({ path }) => !view.files.has(displayPath(path, tree))) : seen,
    );
  }
  return scan;
}

/** The short way, for a session that has only used edit tools since the last scan. Undefined when that will not do. */
function scanEdits(
  root: string,
  last: TreeView,
  calls: WritingCall[],
  ownFiles: Map<string, OwnFile>,
  scanner: Scanner,
): TreeScan | undefined {
  if (last.head === undefined || calls.some((call) => call.kind !== "edit" || call.trees.length > 1)) return undefined;
  const named = new Set(calls.flatMap((call) => call.paths));
  if (named.size > MAX_NAMED_FILES || [...named].some((path) => gitTopLevel(dirname(path)) !== root)) return undefined;
  for (const [path, { stamp }] of ownFiles) if (!named.has(path) && stampAt(path) !== stamp) return undefined;
  return scanFiles(root, last, [...named], scanner);
}

/** When a tree or its repo is gone, only the files of the last checkpoint can still be compared. */
function lostWith(tree: string, { files, head }: TreeView, { checkpoint }: Scanner): Difference[] {
  const read = fileReader(head?.length ?? 0, checkpoint);
  const repo = join(tree, ".git");
  const lost: Difference[] = head === undefined
    ? []
    : [{ path: repo, tree, before: A_REPO, after: ABSENT, at: changeTime(repo), ignored: true }];
  for (const [name, old] of files) {
    const path = join(tree, name);
    const [before, after] = [old.content, read(path, old).content];
    if (sameContent(before, after)) continue;
    lost.push({
      path,
      tree,
      before,
      after,
      at: changeTime(path),
      stampBefore: old.stamp,
      ignored: old.ignored || !existsSync(tree) || undefined,
      base: sameContent(before, old.base) ? undefined : old.base,
      byProduct: isByProduct(name, old.base.kind !== "absent"),
    });
  }
  return lost;
}

function submodulesOf(tree: string): string[] {
  const file = join(tree, ".gitmodules");
  if (!existsSync(file)) return [];
  const paths = readFileSync(file, "utf8").matchAll(/^\s*path\s*=\s*"?(.+?)"?\s*$/gm);
  return Array.from(paths, ([, path]) => join(tree, path!))
    .filter((path) => isWithin(path, tree) && existsSync(join(path, ".git")));
}

/** In a tree that cannot be read, the edit tools are the only witness. */
function editsWithin(
  tree: string,
  calls: WritingCall[],
  ownFiles: Map<string, OwnFile>,
  last: TreeView | undefined,
): Difference[] {
  const read = fileReader(last?.head?.length ?? 0);
  const paths = new Set(calls.flatMap((call) => call.kind === "edit" ? call.paths : []));
  return [...paths].filter((path) => isWithin(path, tree)).map((path) => ({
    path,
    tree,
    before: ownFiles.get(path)?.current ?? NOT_SEEN,
    after: read(path).content,
    at: changeTime(path),
  }));
}
