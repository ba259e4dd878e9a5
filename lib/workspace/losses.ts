// Finds uncommitted work of someone else's that a turn deleted, emptied or wrote over.
import { once } from "../base/memo.ts";
import type { Env } from "../base/paths.ts";
import { wasCommittedSince } from "../git/history.ts";
import { hasBytes, sameContent } from "../model/content.ts";
import type { Change } from "../model/workspace.ts";
import { isOwnWork, type NetChange, ownNetChanges } from "./changes.ts";
import { type SavedBytes, savedBytes, textLines } from "./saved_bytes.ts";

/** Past this many, git is no longer asked whether a commit holds the work, and lines are no longer compared. */
const MAX_CLOSE_LOOKS = 50;
const MAX_LINES = 500;

export interface Loss {
  path: string;
  how: "deleted" | "emptied" | "wrote over";
  /** A checkpoint has what was lost. */
  saved: boolean;
}

export function findLosses(changes: readonly Change[], stateDir: string, since: number, env: Env): Loss[] {
  const net = ownNetChanges(changes.filter(isOwnWork), true);
  const own = Map.groupBy(changes.filter(isOwnWork), ({ path }) => path);
  const candidates = net.flatMap((change) => {
    const steps = own.get(change.path)!;
    const held = steps.find(({ othersWorkOver }) => othersWorkOver);
    if (!held?.othersWorkOver || held.before.kind === "absent") return [];
    const byEditTool = steps.every((one) => one.byEditTool);
    return [{ ...change, before: held.before, base: held.othersWorkOver, byEditTool }];
  });
  const bytesOf = savedBytes(stateDir, candidates.map((one) => ({ ...one, after: one.base })), env);
  const arrived = new Set(net.flatMap(({ after }) => hasBytes(after) ? after.id : []));
  const inNewFiles = once(() =>
    net.filter(({ before }) => before.kind === "absent").slice(0, MAX_CLOSE_LOOKS)
      .flatMap((change) => textLines(bytesOf(change, change.after)) ?? [])
  );
  let looks = 0;
  return candidates.flatMap((change): Loss[] => {
    const { path, tree, before, after, base } = change;
    // It was moved, or only its mode changed.
    if (hasBytes(before) && arrived.has(before.id)) return [];
    const [old, now] = [bytesOf(change, before), bytesOf(change, after)];
    if (Buffer.isBuffer(old) && old.length === 0) return [];
    const isEmpty = Buffer.isBuffer(now) && now.length === 0;
    const how = after.kind === "absent" ? "deleted" : isEmpty ? "emptied" : "wrote over";
    const isWiped = how !== "wrote over" || sameContent(after, base);
    if (!isWiped && !(Buffer.isBuffer(old) && Buffer.isBuffer(now))) return [];
    if (!keepsNothing(change, bytesOf, isWiped, inNewFiles)) return [];
    if (++looks <= MAX_CLOSE_LOOKS && hasBytes(before) && wasCommittedSince(tree, before.id, since, env)) return [];
    return [{ path, how, saved: Buffer.isBuffer(old) }];
  });
}

/** Whether most of the uncommitted lines are gone, from this file and from the new ones that it may have moved to. */
function keepsNothing(
  change: NetChange & { base: NetChange["before"]; byEditTool: boolean },
  bytesOf: SavedBytes,
  isWiped: boolean,
  inNewFiles: () => string[],
): boolean {
  const [old, now] = [change.before, change.after].map((content) => textLines(bytesOf(change, content)));
  // A database or an image changes with every use, and that is no loss.
  if (!old || !now) return isWiped || !change.ignored;
  const present = new Set(now);
  const stays = (line: string): boolean => present.has(line);
  if (!isWiped && (old.every(stays) || (change.byEditTool && old.filter(stays).length * 2 >= old.length))) return false;

  const committed = new Set(textLines(bytesOf(change, change.base)));
  const work = old.filter((line) => !committed.has(line)).slice(0, MAX_LINES);
  const [known, moved] = [new Set(old), new Set(inNewFiles())];
  const rewritten = now.filter((line) => !known.has(line) && !committed.has(line)).slice(0, MAX_LINES).map(wordsOf);
  const isEdited = (words: Set<string>): boolean =>
    rewritten.some((other) => other.intersection(words).size * 2 >= words.size);
  const kept = work.filter((line) => stays(line) || moved.has(line) || isEdited(wordsOf(line)));
  return work.length === 0
    ? isWiped && change.after.kind !== "absent" && now.length > 0
    : kept.length * 2 < work.length;
}

function wordsOf(line: string): Set<string> {
  return new Set(line.match(/[\w\x80-\xff]+/g));
}
