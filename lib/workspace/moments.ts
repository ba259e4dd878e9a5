// The states that a file is known to have passed through since a scan, and who brought it to each.
import { isWithin } from "../base/within.ts";
import type { Content } from "../model/content.ts";
import type { Change, Version, WritingCall } from "../model/workspace.ts";
import {
  attribute,
  attributeDeletion,
  type Attribution,
  namedBy,
  unclear,
  wasBornInOwnCall,
  wasRunning,
} from "./attribute.ts";
import { versionOf } from "./versions.ts";

export interface Witnesses {
  self: number;
  /** Of all sessions, since the last scan. */
  calls: WritingCall[];
  /** Other sessions' own changes since then, by path. */
  othersChanges?: Map<string, Change[]>;
}

/** How a file stood when it was last compared. */
export interface Baseline {
  path: string;
  wasAbsent: boolean;
  since: number;
  stampBefore?: string;
  /** When it last changed, where its folder tells that better than the file does. */
  at?: number;
}

export interface Moment extends Version, Pick<Change, "arrived" | "movedFrom"> {
  by: Attribution;
  content?: Content;
  /** The call that made it saw the file just before, too. */
  bracketed?: boolean;
}

/** Oldest first. The last is the file as it is now. */
export function momentsOf(baseline: Baseline, { self, calls, othersChanges }: Witnesses): Moment[] {
  const { path, wasAbsent, since, stampBefore, at } = baseline;
  const mover = calls.findLast(({ moves, ran }) => ran !== "maybe" && moves?.some(({ to }) => isWithin(path, to)));
  const present = versionOf(path);
  const dated = (version: Version, arrival = version.at): Moment => {
    // Moving a folder leaves the times of its files alone.
    const time = mover && wasAbsent && version.at < mover.startedAt ? mover.startedAt : arrival;
    const by = (version.stamp === "absent" ? attributeDeletion : attribute)({ path, at: time }, calls, self);
    return { ...version, at: time, by };
  };

  const stored = (othersChanges?.get(path) ?? []).filter((change) => change.at >= since);
  const moments: Moment[] = stored
    .map((change) => ({ stamp: "", at: change.at, by: { owner: "other" }, content: change.after }));
  const isNews = ({ stamp, at }: Version): boolean =>
    (stamp === "absent" ? !wasAbsent : wasAbsent || (at >= since && stamp !== stampBefore)) &&
    !moments.some((one) => one.stamp === stamp || (one.content && one.at === at));

  for (const call of calls) {
    const index = call.paths.indexOf(path);
    if (index < 0) continue;
    const isEdit = call.kind === "edit";
    const [found, left] = [call.versionsBefore?.[index], call.versions?.[index] ?? (isEdit ? present : undefined)];
    if (found && isNews(found)) {
      // Once another session has stored its edit, its copies are gone.
      const edit = call.session !== self && left && stored.find((change) => change.at >= left.at);
      moments.push({ ...dated(found), content: edit && !edit.mixed ? edit.before : undefined });
    }
    if (!left || left.stamp === found?.stamp || left.stamp === stampBefore) continue;
    const wrote = isEdit || wasRunning(call, left.at);
    moments.push(wrote ? { ...left, by: namedBy(call, self), bracketed: found !== undefined } : dated(left));
  }

  // Another session's change can be known twice, and its stored content is the one that lasts.
  const known = moments.flatMap((one): Moment[] => {
    // Another session wrote the file before our edit's end was told, so nobody saw what the edit alone left.
    const isOverwritten = one.by.byEditTool &&
      moments.some((other) =>
        other.by.owner === "other" && (other.content ? other.at === one.at : other.stamp === one.stamp)
      );
    if (isOverwritten) return [{ ...one, by: unclear(one.by.call) }];
    return one.content || !moments.some((other) => other.content && other.at === one.at) ? [one] : [];
  }).sort((a, b) => a.at - b.at);
  const last = known.at(-1);
  const isLatest = last && (last.stamp === "" ? last.at === (at ?? present.at) : last.stamp === present.stamp);
  const [first, ...rest] = isLatest ? known : [...known, dated(present, at)];
  const isBorn = first!.by.byEditTool || first!.born === undefined || wasBornInOwnCall(first!.born, calls, self);
  if (!wasAbsent || first!.by.owner !== "own" || isBorn) return [first!, ...rest];
  const move = mover?.moves?.findLast(({ to }) => isWithin(path, to));
  return [{ ...first!, arrived: true, movedFrom: move && move.from + path.slice(move.to.length) }, ...rest];
}
