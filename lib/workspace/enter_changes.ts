// Stores each change that a scan found with its owner, and keeps the session's own files up to date.
import { once } from "../base/memo.ts";
import { displayPath } from "../base/within.ts";
import { hasBytes, sameContent } from "../model/content.ts";
import type { Session } from "../model/session.ts";
import { stopStands } from "../model/turn.ts";
import type { Change, OwnFile, Snapshot, WritingCall } from "../model/workspace.ts";
import { keepUnder, markUsed, noteContents } from "../store/contents.ts";
import { addChange, lastChangeOf, othersChangesAfter, saveOwnFile } from "../store/files.ts";
import type { Store } from "../store/store.ts";
import { dropCopies, unlistedDifferences } from "./copies.ts";
import type { Scan } from "./scan.ts";
import type { Difference } from "./scan_tree.ts";
import { type Part, splitDifference, type Splitter } from "./split.ts";
import { stampAt } from "./stamps.ts";

const MAX_UNCLEAR = 200;

/** `undone` are the paths that an undo has just written. */
export function enterChanges(
  store: Store,
  { key, turn, workspace }: Session,
  scan: Scan,
  calls: WritingCall[],
  undone: ReadonlySet<string> | undefined,
): void {
  const { ownFiles, checkpoint } = scan;
  const recent = calls.filter(({ session, started }) => session === key && started > workspace.scannedThrough);
  const differences = scan.differences.concat(
    checkpoint ? unlistedDifferences(recent, scan.differences, checkpoint) : [],
  );
  const others = differences.length > 0 ? othersChangesAfter(store, key, workspace.lastChange ?? scan.lastChange) : [];
  const splitter: Splitter = {
    self: key,
    calls,
    othersChanges: Map.groupBy(others.filter(({ owner }) => owner === "own" || owner === "undo"), ({ path }) => path),
    lastScanAt: workspace.scannedAt ?? Infinity,
    scannedThrough: workspace.scannedThrough,
    noBaseline: workspace.noBaseline === true,
    checkpoint,
  };
  // A file that comes with one of these contents was moved from where it was committed, or the session's own.
  const safeContents = once(() =>
    new Set(
      differences.flatMap((one) =>
        hasBytes(one.before) && (!one.base || heldOwnWork(store, key, one, filesBefore.get(one.path)))
          ? one.before.id
          : []
      ),
    )
  );
  const filesBefore = new Map(ownFiles);
  const touched = new Set<string>();
  // What nobody is known to have changed between two turns is no part of either.
  let unclearLeft = stopStands(turn) && !calls.some(({ session }) => session === key) ? 0 : MAX_UNCLEAR;
  for (const difference of differences) {
    const { path, tree, before, after, at, ignored, secret, byProduct } = difference;
    const known = ownFiles.get(path);
    if (byProduct && !known && !calls.some((call) => call.kind === "edit" && call.paths.includes(path))) continue;
    // An edit tool has told of it already, while the tree could not be read.
    if (known && !ignored && sameContent(known.current, after)) continue;
    const parts: Part[] = undone?.has(path)
      ? [{ before, after, at, owner: "undo" }]
      : splitDifference(difference, splitter);
    let othersWorkOver = difference.base && !heldOwnWork(store, key, difference, known) ? difference.base : undefined;
    for (const part of parts) {
      const change: Change = {
        path,
        tree,
        ignored,
        secret,
        ...part,
        othersWorkOver,
        turn: turn.number,
        scan: workspace.scans + 1,
      };
      const isOthers = part.arrived === true && !(hasBytes(part.after) && safeContents().has(part.after.id));
      const file = ignored ? undefined : ownFileAfter(change, ownFiles.get(path), isOthers);
      // What a checkout brings is committed, so nobody's work lies over it.
      if (part.owner === "checkout") othersWorkOver &&= part.after;
      else if (part.owner !== "own" || isOthers) othersWorkOver ??= difference.base ?? before;
      if (file) {
        ownFiles.set(path, file);
        touched.add(path);
      } else if (part.owner !== "own" && part.owner !== "undo" && parts.length === 1) {
        // Undo must list all that the session may have made.
        if (!part.call && (part.owner !== "unclear" || unclearLeft-- <= 0)) continue;
      }
      addChange(store, key, change);
      if (part.owner === "own" && hasBytes(part.before) && !part.before.checkedOut) {
        markUsed(store, part.before.id, scan.at);
      }
    }
  }
  for (const [path, file] of ownFiles) {
    const stamp = stampSeen(scan, path, file);
    if (stamp === file.stamp && !touched.has(path)) continue;
    ownFiles.set(path, { ...file, stamp });
    saveOwnFile(store, key, path, { ...file, stamp });
  }
  if (!checkpoint) return;
  noteContents(store, checkpoint.saved, scan.at);
  keepUnder(store, checkpoint.maxStoreBytes, scan.at);
  dropCopies(store.dir, calls, key, splitter.lastScanAt);
}

/** Whether all that was uncommitted in the file before was the session's. An ignored file is no own file. */
function heldOwnWork(store: Store, key: number, { path, before, ignored }: Difference, known?: OwnFile): boolean {
  if (!ignored) return known !== undefined && !known.shared && sameContent(known.authored, before);
  const last = lastChangeOf(store, key, path);
  return last?.owner === "own" && !last.othersWorkOver && sameContent(last.after, before);
}

function ownFileAfter(
  { owner, tree, before, after, othersWorkOver, mixed }: Change,
  known: OwnFile | undefined,
  isOthers: boolean,
): OwnFile | undefined {
  if (owner !== "own") return known && { ...known, current: after, fromCheckout: owner === "checkout", shared: true };
  const shared = othersWorkOver !== undefined || mixed || isOthers;
  return { tree, origin: known?.origin ?? before, authored: after, current: after, shared, stamp: "" };
}

function stampSeen(scan: Scan, path: string, { tree, stamp }: OwnFile): string {
  const files = filesFound(scan, tree);
  return !files ? stamp : files.get(displayPath(path, tree))?.stamp ?? stampAt(path);
}

export function filesFound({ trees }: Scan, tree: string): Snapshot | undefined {
  const found = trees.get(tree)?.found;
  return found && found !== "gone" && !("failure" in found) ? found.view.files : undefined;
}
