import { basename } from "node:path";
import { statOf } from "../base/disk.ts";
import { memo, once } from "../base/memo.ts";
import { displayPath, isWithin } from "../base/within.ts";
import { contentInGit } from "../git/status.ts";
import { hasBytes, sameContent } from "../model/content.ts";
import type { Session } from "../model/session.ts";
import { callsAfter } from "../store/calls.ts";
import { readContent } from "../store/contents.ts";
import { changesOfTurn, loadOwnFiles, loadSnapshot } from "../store/files.ts";
import type { Store } from "../store/store.ts";
import { momentsOf } from "./moments.ts";
import { changeTime, stampAt } from "./stamps.ts";
import { isScratchName } from "./scratch.ts";

/**
 * Tells the files that were clean or absent when the turn began, and that only the session has changed since. What it
 * made earlier counts while nobody has touched it and a checkpoint could bring it back. `base` is the object in HEAD.
 */
export function ownWork(store: Store, { key, turn, workspace }: Session): (path: string, base: string) => boolean {
  const ownFiles = once(() => loadOwnFiles(store, key));
  const changes = once(() => changesOfTurn(store, key, turn.number));
  const calls = once(() => callsAfter(store, turn.firstEvent));
  const snapshotOf = memo((tree: string) => loadSnapshot(store, key, tree));
  return (path, base) => {
    const known = ownFiles().get(path);
    const wasAsLeft = known !== undefined && sameContent(known.authored, known.current);
    const isAsLeft = wasAsLeft && known.stamp === stampAt(path);
    if (isAsLeft && known.origin.kind === "absent" && isScratchName(displayPath(path, known.tree))) return true;
    const wasOwnAndSaved = wasAsLeft && !known.shared && hasBytes(known.current) &&
      typeof readContent(store.dir, known.current.id) === "object";
    if (isAsLeft && wasOwnAndSaved) return true;
    if (changeTime(path) < turn.startedAt || workspace.noBaseline) return false;
    const baseline = { path, since: turn.startedAt, wasAbsent: base === "" && !known };
    const moments = momentsOf(baseline, { self: key, calls: calls() });
    if (moments.some(({ by, arrived }) => by.owner !== "own" || arrived)) return false;
    if (wasOwnAndSaved) return true;
    const first = changes().find((change) => change.path === path);
    if (first) {
      return first.owner === "own" && !first.mixed && !first.arrived && sameContent(first.before, contentInGit(base));
    }
    const wasUncommitted = Object.keys(workspace.trees).some((tree) => {
      const state = isWithin(path, tree) ? snapshotOf(tree).get(displayPath(path, tree)) : undefined;
      // What has been committed since the last scan is safe.
      return state && !sameContent(state.base, state.content) && !sameContent(contentInGit(base), state.content);
    });
    if (wasUncommitted) return false;
    if (base !== "") return workspace.scans > 0;
    // No scan lists an ignored file, so only its birth tells; and an editor that saves by renaming resets that.
    return !basename(path).startsWith(".env") && (statOf(path)?.birthtimeMs ?? 0) >= turn.startedAt;
  };
}
