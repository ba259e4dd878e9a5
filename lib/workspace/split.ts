// Splits what happened to one file between two scans among those who did it.
import { readFileSync } from "node:fs";
import { statOf } from "../base/disk.ts";
import { fingerprint } from "../base/fingerprint.ts";
import { ABSENT, type Content, hasBytes, sameContent } from "../model/content.ts";
import type { Change, Version, WritingCall } from "../model/workspace.ts";
import { readContent } from "../store/contents.ts";
import { editCopyFile } from "../store/edit_copies.ts";
import { attribute, attributeDeletion, type Attribution } from "./attribute.ts";
import type { Checkpoint } from "./checkpoint.ts";
import { contentOf } from "./read_file.ts";
import type { Difference } from "./scan_tree.ts";
import { readStamp, stampAt } from "./stamps.ts";

export type Part = Pick<Change, "before" | "after" | "at"> & Attribution;

export interface Witnesses {
  self: number;
  /** Of all sessions, since the last scan. */
  calls: WritingCall[];
  /** Other sessions' own changes since then, by path. */
  othersChanges: Map<string, Change[]>;
  lastScanAt: number;
  checkpoint: Checkpoint | undefined;
}

/** A state that the file is known to have been in, and who brought it there. */
interface Moment extends Version {
  by: Attribution;
  content?: Content;
}

/** Oldest first. Where the states between are not known, it is one part, which is `mixed` if others had a hand in it. */
export function splitDifference(difference: Difference, witnesses: Witnesses): Part[] {
  const { path, before, after, at } = difference;
  const { calls, self, checkpoint } = witnesses;
  const by = (after.kind === "absent" ? attributeDeletion : attribute)(difference, calls, self);
  const whole: Part = { before, after, at, ...by };
  const isOwn = whole.owner === "own";
  // Another's edit may have found the file as a command of the session left it.
  const moments = isOwn || whole.owner === "other" ? momentsOf(difference, witnesses) : [];
  if (moments.every(({ by }) => by.owner === "own" && !by.mixed)) return [whole];
  if ((!isOwn || whole.mixed) && !moments.some(({ by }) => by.owner === "own")) return [whole];

  const parts: Part[] = [];
  for (const [index, moment] of moments.entries()) {
    const last = parts.at(-1);
    const content = moment.content ?? copiedContent(path, moment.stamp, after, checkpoint);
    // Only the states in which the file passed from the session to others, or back, are needed.
    if (!content && (moment.by.owner === "own") === (moments[index + 1]?.by.owner === "own")) continue;
    if (!content) return [{ ...whole, mixed: isOwn || undefined }];
    const part: Part = { before: last?.after ?? before, after: content, at: moment.at, ...moment.by };
    if (sameContent(part.before, part.after)) continue;
    // The user's own hooks often run a formatter after each edit.
    const isFormatting = last?.owner === "own" && part.owner === "unclear" && onlyReformats(part, checkpoint);
    if (isFormatting) parts[parts.length - 1] = { ...last, after: content, at: moment.at };
    else parts.push(part);
  }
  return parts;
}

function momentsOf({ path, before, after, at }: Difference, witnesses: Witnesses): Moment[] {
  const { self, calls, othersChanges, lastScanAt } = witnesses;
  const commands = calls.filter(({ kind }) => kind !== "edit");
  const byTime = (time: number): Attribution => {
    const found = time === at && after.kind === "absent"
      ? attributeDeletion({ path, at }, commands, self, calls)
      : attribute({ path, at: time }, commands, self);
    return found.mixed ? { owner: "unclear", call: found.call } : found;
  };
  const stored = (othersChanges.get(path) ?? []).filter((change) => change.at >= lastScanAt);
  const moments: Moment[] = stored
    .map((change) => ({ stamp: "", at: change.at, by: { owner: "other" }, content: change.after }));
  const mark = fingerprint(path);
  for (const { session, paths, startedAt, endedAt = Infinity } of commands) {
    // Another's command named the file, and no scan saw what it left.
    const isUnseen = session !== self && paths.includes(mark) && endedAt >= lastScanAt && endedAt < at;
    if (isUnseen && !moments.some((one) => one.content && one.at >= startedAt)) {
      moments.push({ stamp: "unseen", at: endedAt, by: { owner: "other" } });
    }
  }
  for (const { kind, paths, versions, versionsBefore, session, id } of calls) {
    const index = kind === "edit" ? paths.indexOf(path) : -1;
    const [found, left] = [versionsBefore?.[index], versions?.[index]];
    if (index >= 0 && !left) return [];
    if (!left) continue;
    const isNews = found && found.at >= lastScanAt && (found.stamp !== "absent" || before.kind !== "absent");
    if (isNews && !moments.some((one) => one.stamp === found.stamp || (one.content && one.at === found.at))) {
      // Once another session has stored its edit, its copies are gone.
      const edit = session === self ? undefined : stored.find((change) => change.at >= left.at);
      moments.push({ ...found, by: byTime(found.at), content: edit?.mixed ? undefined : edit?.before });
    }
    moments.push({ ...left, by: session === self ? { owner: "own", call: id, byEditTool: true } : { owner: "other" } });
  }
  // Another session's change can be known twice, and its stored content is the one that lasts.
  const known = moments.filter((one) => one.content || !moments.some((other) => other.content && other.at === one.at))
    .sort((a, b) => a.at - b.at);
  const last = known.at(-1);
  if (!last) return [];
  const isLatest = last.stamp === "" ? last.at === at : last.stamp === stampAt(path);
  return isLatest
    ? [...known.slice(0, -1), { ...last, content: after }]
    : [...known, { stamp: "", at, by: byTime(at), content: after }];
}

function copiedContent(
  path: string,
  stamp: string,
  like: Content,
  checkpoint: Checkpoint | undefined,
): Content | undefined {
  if (stamp === "absent") return ABSENT;
  const copy = checkpoint && editCopyFile(checkpoint.stateDir, path, stamp);
  const { size, mode } = readStamp(stamp);
  if (!copy || statOf(copy)?.size !== size) return undefined;
  const bytes = readFileSync(copy);
  const content = contentOf(bytes, mode, hasBytes(like) ? like.id.length : 0);
  return checkpoint.save(content.id, bytes) ? content : undefined;
}

function onlyReformats({ before, after }: Part, checkpoint: Checkpoint | undefined): boolean {
  const [old, now] = [before, after].map((content) =>
    checkpoint && hasBytes(content) ? readContent(checkpoint.stateDir, content.id) : "missing"
  );
  const words = (bytes: Buffer): string => bytes.toString("latin1").replace(/[\s;,'"()]/g, "");
  return typeof old === "object" && typeof now === "object" && words(old) === words(now);
}
