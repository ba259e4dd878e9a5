// Splits what happened to one file between two scans among those who did it.
import { type Content, hasBytes, sameContent } from "../model/content.ts";
import type { Change } from "../model/workspace.ts";
import { type Attribution, isOwnCommit, unclear } from "./attribute.ts";
import type { Checkpoint } from "./checkpoint.ts";
import { copiedContent } from "./copies.ts";
import type { Brought } from "./head_moves.ts";
import { type Moment, momentsOf, type Witnesses } from "./moments.ts";
import type { Difference } from "./scan_tree.ts";

export type Part = Pick<Change, "before" | "after" | "at" | "arrived" | "movedFrom"> & Attribution;

export interface Splitter extends Witnesses {
  checkpoint: Checkpoint | undefined;
  /** The sequence number of the last event before the last scan, and that scan's time. */
  scannedThrough: number;
  lastScanAt: number;
  /** The turn began with no scan, so what a file held before a command is not known. */
  noBaseline: boolean;
}

/** Oldest first. Where the states between are not known, it is one part, which is `mixed` if others had a hand in it. */
export function splitDifference(difference: Difference, splitter: Splitter): Part[] {
  const { path, after, at, since = splitter.lastScanAt, stampBefore, brought = [] } = difference;
  const before = beforeOnDisk(difference, since, splitter);
  const moments = momentsOf({ path, at, since, stampBefore, wasAbsent: before.kind === "absent" }, splitter)
    .map((moment) =>
      splitter.noBaseline && isOwn(moment) && !moment.bracketed ? { ...moment, by: unclear(moment.by.call) } : moment
    );

  const parts: Part[] = [];
  let pending: Moment[] = [];
  for (const [index, moment] of moments.entries()) {
    const next = moments[index + 1];
    pending.push(moment);
    const changesHands = next !== undefined && isOwn(moment) !== isOwn(next);
    if (next && !changesHands && !moment.arrived && brought.length === 0) continue;
    const content = next ? moment.content ?? copiedContent(path, moment.stamp, after, splitter.checkpoint) : after;
    if (!content && changesHands) {
      const { call } = moments.findLast(isOwn)!.by;
      return [{ before, after, at, owner: "own", ground: "unclear", call, mixed: true }];
    }
    if (!content) continue;
    const part: Part = { before: parts.at(-1)?.after ?? before, after: content, ...together(pending) };
    if (!sameContent(part.before, part.after)) parts.push(part);
    pending = [];
  }
  return brought.reduce((all, move) => withCheckout(all, move, splitter), parts);
}

function isOwn({ by }: Moment): boolean {
  return by.owner === "own";
}

/** For moments in a row that are all the session's, or none. The weakest ground holds for them all. */
function together(moments: Moment[]): Omit<Part, "before" | "after"> {
  const [{ arrived, movedFrom }, { at, by }] = [moments[0]!, moments.at(-1)!];
  if (by.owner !== "own") return { at, ...(moments.findLast((one) => one.by.call) ?? { by }).by };
  return {
    ...by,
    at,
    arrived,
    movedFrom,
    ground: moments.every((one) => one.by.ground === "named") ? "named" : "inferred",
    byEditTool: moments.every((one) => one.by.byEditTool) || undefined,
  };
}

/** Git knows neither the mode nor the line endings that a clean file had on the disk. A call's copy of it does. */
function beforeOnDisk({ path, before, after }: Difference, since: number, splitter: Splitter): Content {
  if (before.kind === "absent" || (hasBytes(before) && !before.checkedOut)) return before;
  const call = splitter.calls.find(({ started, paths }) => started > splitter.scannedThrough && paths.includes(path));
  const found = call?.versionsBefore?.[call.paths.indexOf(path)];
  if (!found || (hasBytes(before) && (found.at >= since || found.stamp === "absent"))) return before;
  const copy = copiedContent(path, found.stamp, hasBytes(before) ? before : after, splitter.checkpoint);
  if (!copy || !hasBytes(before)) return copy ?? before;
  return hasBytes(copy) && copy.id !== before.id ? { ...copy, gitId: before.id } : copy;
}

/** Takes what a pull or checkout brought out of the part in which it came. */
function withCheckout(parts: Part[], move: Brought, { calls, self }: Witnesses): Part[] {
  const open = parts.filter(({ byEditTool, at, ground }) => !byEditTool && at >= move.at && ground !== "named");
  // A reset may leave the files as they are.
  const part = parts.find(({ byEditTool, after }) => !byEditTool && sameContent(after, move.after)) ??
    (move.isReset ? undefined : open[0]);
  if (!part) return parts;
  const { before, after, at } = part;
  const wasOthersCommit = move.committedAt !== undefined && !isOwnCommit({ at: move.committedAt }, calls, self);
  const steps: Part[] = [
    { ...wasOthersCommit ? unclear(undefined) : part, before, after: move.before, at },
    { before: move.before, after: move.after, at, owner: "checkout" },
    { ...part, before: move.after, after, arrived: undefined, movedFrom: undefined },
  ];
  return parts.flatMap((one) => one === part ? steps.filter((step) => !sameContent(step.before, step.after)) : one);
}
