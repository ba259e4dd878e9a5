// Whose change it is: a call that named the file, else one that was running when it changed.
import { fingerprint } from "../base/fingerprint.ts";
import { isWithin } from "../base/within.ts";
import type { Move } from "../git/history.ts";
import type { Change, WritingCall } from "../model/workspace.ts";

/** A call that never reported its end, as after a crash, is not taken to run longer than this. */
const OPEN_CALL_MS = 10 * 60 * 1000;

/** The most that a new file's time differs from its folder's. */
const SAME_WRITE_MS = 20;

export type Attribution = Pick<Change, "owner" | "call" | "byEditTool" | "mixed">;

/** `self` is the key of the session that asks. `calls` are those of all sessions, oldest first. */
export function attribute({ path, at }: Pick<Change, "path" | "at">, calls: WritingCall[], self: number): Attribution {
  const mark = fingerprint(path);
  const naming = calls.filter((call) => call.paths.includes(call.kind === "edit" ? path : mark));
  const running = calls.filter((call) => call.kind !== "edit" && wasRunning(call, at));
  const ownWriter = running.findLast((call) => call.session === self && call.kind === "shell");
  const ownNaming = naming.findLast((call) => call.session === self);
  if (ownNaming) {
    const call = ownWriter ?? ownNaming;
    // A command named the file, but something else wrote it last.
    const mixed = call.kind !== "edit" && !running.some(({ session }) => session === self);
    return { owner: "own", call: call.id, byEditTool: call.kind === "edit" || undefined, mixed: mixed || undefined };
  }
  if (naming.some((call) => !ownWriter || (call.endedAt ?? Infinity) >= at)) return { owner: "other" };

  const rival = running.some((call) =>
    call.session !== self && call.kind === "shell" && call.trees.some((tree) => isWithin(path, tree))
  );
  if (ownWriter) return { owner: rival ? "unclear" : "own", call: ownWriter.id };
  if (running.some((call) => call.kind === "bystander")) return { owner: "runner" };
  if (rival) return { owner: "other" };
  // An earlier command may have changed it before someone else did, or have left a process running.
  return { owner: "unclear", call: calls.findLast((call) => call.session === self && call.kind === "shell")?.id };
}

/**
 * A deletion is dated by its folder, whose time any later new file moves on. So it is the session's if one of its
 * commands named the file, or if the time is that of one of `edits` and only its commands ran before.
 */
export function attributeDeletion(
  { path, at }: Pick<Change, "path" | "at">,
  calls: WritingCall[],
  self: number,
  edits: WritingCall[] = calls,
): Attribution {
  const found = attribute({ path, at }, calls, self);
  const isEditsTime = (): boolean =>
    edits.some(({ versions }) =>
      versions?.some((version) => version.stamp !== "absent" && Math.abs(version.at - at) <= SAME_WRITE_MS)
    );
  if (found.owner !== "unclear" || !isEditsTime()) return { ...found, mixed: undefined };
  const writers = calls.filter(({ kind, startedAt, trees }) =>
    kind === "shell" && startedAt <= at && trees.some((tree) => isWithin(path, tree))
  );
  const isOwn = writers.length > 0 && writers.every(({ session }) => session === self);
  return isOwn ? { owner: "own", call: writers.at(-1)!.id } : found;
}

/** Git dates a commit to the second, so a call that says it commits comes before one that only ran then. */
export function isOwnCommit({ at }: Move, calls: WritingCall[], self: number): boolean {
  const running = calls.filter((call) => call.kind !== "edit" && wasRunning(call, at));
  return (running.some((call) => call.commits) ? running.filter((call) => call.commits) : running)
    .some((call) => call.session === self);
}

function wasRunning({ startedAt, endedAt = startedAt + OPEN_CALL_MS }: WritingCall, at: number): boolean {
  // Some file systems keep only whole seconds, or even ones.
  const coarseness = at % 1000 === 0 ? 2000 : 0;
  return at + coarseness >= startedAt && Math.floor(at) <= endedAt;
}
