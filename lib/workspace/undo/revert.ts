// Works out what a file holds once one session's changes to it are taken back. It writes nothing.
import { diff3Merge } from "node-diff3";
import { type Content, hasBytes, sameContent } from "../../model/content.ts";
import type { Change } from "../../model/workspace.ts";
import { isOwnWork, type NetChange } from "../changes.ts";
import { isBinary, linesOf, type SavedBytes, type Unavailable } from "../saved_bytes.ts";

const MAX_MERGED_LINES = 20_000;

/** What a path holds, with its bytes in hand. */
export interface Holding {
  kind: "absent" | "file" | "link";
  bytes: Buffer;
  executable?: boolean;
  mode?: number;
}

/** For each file, the stretches in which only the session changed it, oldest first. */
export function ownStretches(changes: readonly Change[]): Map<string, NetChange[]> {
  const stretches = new Map<string, NetChange[]>();
  for (const { path, tree, before, after, ignored } of changes.filter(isOwnWork)) {
    const list = stretches.get(path) ?? [];
    const goesOn = list.length > 0 && sameContent(list.at(-1)!.after, before);
    const stretch = { path, tree, ignored, before: goesOn ? list.pop()!.before : before, after };
    stretches.set(path, sameContent(stretch.before, after) ? list : [...list, stretch]);
  }
  return new Map([...stretches].filter(([, list]) => list.length > 0).sort(([a], [b]) => a < b ? -1 : 1));
}

export function holdingOf(file: NetChange, content: Content, bytesOf: SavedBytes): Holding | Unavailable {
  const bytes = bytesOf(file, content);
  if (!Buffer.isBuffer(bytes)) return bytes;
  return hasBytes(content)
    ? { kind: content.kind, bytes, executable: content.executable, mode: content.mode }
    : { kind: "absent", bytes };
}

/** `content` is the present's, which tells a file that is as the session left it even when that copy is gone. */
export function revert(
  stretches: readonly NetChange[],
  present: Holding,
  content: Content | undefined,
  bytesOf: SavedBytes,
): Holding | Unavailable {
  let holding = present;
  for (const stretch of stretches.toReversed()) {
    const before = holdingOf(stretch, stretch.before, bytesOf);
    if ("why" in before) return before;
    const isAsLeft = holding === present && content !== undefined && sameContent(content, stretch.after);
    const after = isAsLeft ? present : holdingOf(stretch, stretch.after, bytesOf);
    const next = "why" in after ? (sameBytes(holding, before) ? holding : after) : takeBack(holding, after, before);
    if ("why" in next) return next;
    holding = next;
  }
  return holding;
}

export function sameHolding(a: Holding, b: Holding): boolean {
  return sameBytes(a, b) && sameAccess(a, b);
}

function sameBytes(a: Holding, b: Holding): boolean {
  return a.kind === b.kind && a.bytes.equals(b.bytes);
}

function sameAccess(a: Holding, b: Holding): boolean {
  return (a.executable ?? b.executable) === (b.executable ?? a.executable) && (a.mode ?? b.mode) === (b.mode ?? a.mode);
}

function takeBack(present: Holding, after: Holding, before: Holding): Holding | Unavailable {
  // A mode that someone has set since stays.
  const keepsMode = present.kind === "file" && after.kind === "file" && !sameAccess(present, after);
  const { executable, mode } = keepsMode ? present : before;
  if (sameBytes(present, after) || sameBytes(present, before)) return { ...before, executable, mode };
  if (sameBytes(before, after) && present.kind === "file") return { ...present, executable, mode };
  if (present.kind === "absent") return { why: "it has been deleted since" };
  const all = [present, after, before];
  if (all.some(({ kind, bytes }) => kind !== "file" || isBinary(bytes))) return { why: "it has been changed since" };
  const [ours, base, theirs] = all.map(({ bytes }) => linesOf(bytes)) as [string[], string[], string[]];
  if (Math.max(ours.length, base.length, theirs.length) > MAX_MERGED_LINES) {
    return { why: "it has been changed since, and is too long to merge" };
  }
  const regions = diff3Merge(ours, base, theirs, { excludeFalseConflicts: true });
  if (regions.some(({ conflict }) => conflict)) return { why: "the same lines have been changed since" };
  return {
    kind: "file",
    bytes: Buffer.from(regions.flatMap(({ ok }) => ok ?? []).join(""), "latin1"),
    executable,
    mode,
  };
}
