// Looks at the files, and changes nothing. This is the slow part of an event, so it holds no lock.
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Env } from "../base/paths.ts";
import { gitTopLevel } from "../base/project_root.ts";
import { isWithin } from "../base/within.ts";
import { belongsToProject } from "../git/worktrees.ts";
import { NOT_SEEN } from "../model/content.ts";
import type { Session } from "../model/session.ts";
import type { OwnFile, WritingCall } from "../model/workspace.ts";
import { callsAfter } from "../store/calls.ts";
import { loadOwnFiles, loadSnapshot } from "../store/files.ts";
import { lastSequence } from "../store/marks.ts";
import type { Store } from "../store/store.ts";
import { changeTime, fileReader, stampAt } from "./read_file.ts";
import { type Difference, scanFiles, scanTree, type TreeFailure, type TreeScan, type TreeView } from "./scan_tree.ts";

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
}

export interface ScanOptions {
  env: Env;
  clock(): number;
  /** Look at every file, even where the session's own calls could have changed only a few. */
  thorough: boolean;
}

/** Scans the project, its submodules, and each worktree or inner repo that the session's own calls worked in. */
export function scanWorkspace(store: Store, session: Session, options: ScanOptions): Scan {
  const at = options.clock();
  return { ...scanTrees(store, session, options), at, endedAt: options.clock() };
}

function scanTrees(store: Store, session: Session, { env, thorough }: ScanOptions): Omit<Scan, "at" | "endedAt"> {
  const { key, root, workspace } = session;
  const scan: Omit<Scan, "at" | "endedAt"> = {
    after: workspace.scans,
    through: lastSequence(store),
    trees: new Map(),
    differences: [],
    ownFiles: loadOwnFiles(store, key),
  };
  const lastView = (tree: string): TreeView | undefined =>
    workspace.trees[tree] && { ...workspace.trees[tree], files: loadSnapshot(store, key, tree) };
  const calls = callsAfter(store, workspace.attributedThrough).filter((call) => call.session === key);

  const last = lastView(root);
  const short = !thorough && last && scanEdits(root, last, calls, scan.ownFiles, env);
  if (short) return { ...scan, trees: new Map([[root, { last, found: short }]]), differences: short.differences };

  // With no call and no earlier scan, only a starting point is wanted.
  const since = calls.length === 0 && !workspace.scannedAt ? Infinity : workspace.scannedAt ?? session.startedAt;
  const touched = [...new Set(calls.flatMap((call) => call.trees))].filter((tree) => belongsToProject(tree, root));
  const trees = new Set([root, ...touched, ...Object.keys(workspace.trees)]);
  const started = performance.now();
  for (const tree of trees) {
    const view = tree === root ? last : lastView(tree);
    const found = !existsSync(tree)
      ? "gone"
      : scan.trees.size >= MAX_TREES || performance.now() - started > SCAN_BUDGET_MS
      ? { failure: `a scan ends after ${MAX_TREES} work trees or ${SCAN_BUDGET_MS / 1000} s` }
      : scanTree(tree, view, since, env);
    scan.trees.set(tree, { last: view, found });
    if (found === "gone") continue;
    // A submodule is scanned once there is a call that could have changed it.
    if (calls.length > 0) { for (const inner of submodulesOf(tree)) trees.add(inner); }
    const edits = calls.filter(({ ended = Infinity }) => ended > workspace.scannedThrough);
    scan.differences = scan.differences.concat(
      "failure" in found ? editsWithin(tree, edits, scan.ownFiles, view) : found.differences,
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
  env: Env,
): TreeScan | undefined {
  if (last.head === undefined || calls.some((call) => call.kind !== "edit" || call.trees.length > 1)) return undefined;
  const named = new Set(calls.flatMap((call) => call.paths));
  if (named.size > MAX_NAMED_FILES || [...named].some((path) => gitTopLevel(dirname(path)) !== root)) return undefined;
  for (const [path, { stamp }] of ownFiles) if (!named.has(path) && stampAt(path) !== stamp) return undefined;
  return scanFiles(root, last, [...named], env);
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
