// Stores what a scan found, with the owner of each change.
import { displayPath } from "../base/within.ts";
import { isEnvFile } from "../base/precious_files.ts";
import { oneLine } from "../base/printable.ts";
import { branchOf } from "../git/branch.ts";
import { sameContent } from "../model/content.ts";
import type { Session } from "../model/session.ts";
import { stopStands } from "../model/turn.ts";
import type { BlindSpot, WorkspaceState, WritingCall } from "../model/workspace.ts";
import { callsAfter } from "../store/calls.ts";
import { dropSnapshot, saveIgnored, saveSnapshot } from "../store/files.ts";
import type { Store } from "../store/store.ts";
import { replaceUncommittedEdits, uncommittedEditsOf } from "../store/uncommitted_edits.ts";
import { isOwnCommit } from "./attribute.ts";
import { enterChanges, filesFound } from "./enter_changes.ts";
import type { Scan } from "./scan.ts";

const MAX_ENV_FILES = 12;
const MAX_COMMITS = 100;
/** A file that is dated further ahead than this was written by another clock. */
const CLOCK_SLACK_MS = 5000;

/** The caller holds a transaction. `scan.ownFiles` is brought up to date. An undo has just written `undone`. */
export function enterScan(store: Store, session: Session, scan: Scan, undone?: ReadonlySet<string>): WorkspaceState {
  const { key, turn, workspace } = session;
  const number = workspace.scans + 1;
  const now = scan.endedAt;
  const clockIsOff = workspace.clockStepped || scan.differences.some(({ at }) => at > now + CLOCK_SLACK_MS);
  const calls = callsAfter(store, workspace.attributedThrough)
    .map((call) => call.session === key ? { ...call, endedAt: call.endedAt ?? now } : call);
  // A command's writes are told by their time, so with a wrong clock only the edit tools' are certain.
  enterChanges(store, session, scan, clockIsOff ? calls.filter(({ kind }) => kind === "edit") : calls, undone);

  const trees = enterTrees(store, session, scan);
  const found = [...scan.trees.values()].flatMap(({ found }) => found === "gone" || "failure" in found ? [] : found);
  const commits = found.flatMap((tree) => tree.commits ?? []).filter((move) => isOwnCommit(move, calls, key))
    .map(({ to, subject }) => ({ id: to, subject: oneLine(subject), scan: number }));
  const complete = [...scan.trees.values()].every(({ found }) => found === "gone" || !("failure" in found));
  return {
    scans: number,
    lastChange: scan.lastChange,
    // The user was told of an earlier one at the stop.
    checkpointFailure: scan.checkpoint?.failure ?? (stopStands(turn) ? undefined : workspace.checkpointFailure),
    scannedAt: scan.at,
    scannedThrough: scan.through,
    attributedThrough: complete || !hasAnyView(scan) ? scan.through : workspace.attributedThrough,
    trees,
    envFiles: envFilesIn(scan, session) ?? workspace.envFiles,
    branches: branchesAfter(session, calls),
    noBaseline: complete ? undefined : workspace.noBaseline,
    headMovedAtScan: found.some((tree) => tree.commits) ? number : workspace.headMovedAtScan,
    commits: [...workspace.commits, ...commits].slice(-MAX_COMMITS),
    blindSpot: newBlindSpot(session, scan, calls, clockIsOff) ??
      (complete && workspace.blindSpot?.temporary ? undefined : workspace.blindSpot),
  };
}

function envFilesIn(scan: Scan, { root }: Session): string[] | undefined {
  return filesFound(scan, root)?.keys().filter((name) => name.includes("/") && isEnvFile(name)).take(MAX_ENV_FILES)
    .toArray();
}

function branchesAfter({ key, workspace }: Session, calls: WritingCall[]): WorkspaceState["branches"] {
  const branches = { ...workspace.branches };
  for (const tree of new Set(calls.flatMap(({ session, trees }) => session === key ? trees : []))) {
    const branch = branchOf(tree);
    if (branch) branches[tree] = branch;
  }
  return branches;
}

/** Whether a tree that could not be read has an earlier view, against which a later scan can place these calls. */
function hasAnyView({ trees }: Scan): boolean {
  return [...trees.values()].some(({ last, found }) => last && found !== "gone" && "failure" in found);
}

function enterTrees(store: Store, { key, workspace }: Session, scan: Scan): WorkspaceState["trees"] {
  const trees = { ...workspace.trees };
  for (const [tree, { last, found }] of scan.trees) {
    if (found === "gone" || ("failure" in found && found.lastViewIsUseless)) {
      dropSnapshot(store, key, tree);
      delete trees[tree];
    } else if (!("failure" in found)) {
      const { files, ignored, ...state } = found.view;
      if (ignored !== last?.ignored) saveIgnored(store, key, tree, ignored());
      saveSnapshot(store, key, tree, last?.files ?? new Map(), files);
      trees[tree] = state;
    }
  }
  const before = new Set(uncommittedEditsOf(store, key));
  const uncommitted = [...scan.ownFiles].filter(([path, { tree, origin, authored }]) => {
    const files = filesFound(scan, tree);
    if (trees[tree]?.head === undefined || sameContent(origin, authored)) return false;
    const state = files?.get(displayPath(path, tree));
    return files ? state !== undefined && !sameContent(state.base, state.content) : before.has(path);
  });
  replaceUncommittedEdits(store, key, uncommitted.map(([path]) => path));
  return trees;
}

function newBlindSpot(session: Session, scan: Scan, calls: WritingCall[], clockIsOff: boolean): BlindSpot | undefined {
  const { key, root, turn, workspace } = session;
  const writers = calls.filter((call) =>
    call.session === key && (call.kind === "shell" || call.kind === "named") &&
    (call.ended ?? Infinity) > workspace.scannedThrough
  );
  if (writers.length === 0) return undefined;
  const spot = { turn: turn.number, scan: workspace.scans + 1, call: writers.at(-1)!.id };
  if (clockIsOff) return { ...spot, why: "The clock was set back, so handback cannot tell what a command changed" };
  for (const [tree, { last, found }] of scan.trees) {
    if (found === "gone" || !("failure" in found)) continue;
    const why = `handback cannot see what a command changed in ${
      tree === root ? "the project" : tree
    }: ${found.failure}`;
    const isOnlyOne = workspace.blindSpot?.temporary ?? true;
    return { ...spot, why, temporary: isOnlyOne && last !== undefined && !found.lastViewIsUseless };
  }
  return undefined;
}
