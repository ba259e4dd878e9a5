// Whose change it is, by the commands that were running when it was made.
import { isWithin } from "../base/within.ts";
import type { Move } from "../git/history.ts";
import type { Change, WritingCall } from "../model/workspace.ts";

/** A call that never reported its end, as after a crash, is not taken to run longer than this. */
const OPEN_CALL_MS = 10 * 60 * 1000;

/** The most that a new file's time differs from its folder's. */
const SAME_WRITE_MS = 20;

export type Attribution = Pick<Change, "owner" | "ground" | "call" | "byEditTool" | "mixed">;

type Dated = Pick<Change, "path" | "at">;

export function namedBy({ session, id, kind }: WritingCall, self: number): Attribution {
  if (session !== self) return { owner: "other" };
  return { owner: "own", ground: "named", call: id, byEditTool: kind === "edit" || undefined };
}

/** `call` is one of the session's that may have made the change. */
export function unclear(call: string | undefined, owner: "unclear" | "runner" = "unclear"): Attribution {
  return call === undefined ? { owner } : { owner, ground: "unclear", call };
}

/** `self` is the key of the session that asks. `calls` are those of all sessions, oldest first. */
export function attribute({ path, at }: Dated, calls: WritingCall[], self: number): Attribution {
  const isOwn = ({ session }: WritingCall): boolean => session === self;
  const commands = calls.filter((call) => call.kind !== "edit" && (isOwn(call) || worksOn(call, path)));
  const running = commands.filter((call) => wasRunning(call, at));

  const naming = running.filter((call) => call.ran !== "maybe" && names(call, path));
  if (naming.length > 0) {
    return naming.every(isOwn) || !naming.some(isOwn)
      ? namedBy(naming.at(-1)!, self)
      : unclear(naming.findLast(isOwn)!.id);
  }

  const writers = running.filter(({ kind }) => kind === "shell");
  const sure = writers.findLast((call) => isOwn(call) && !call.ran);
  if (sure && writers.every(isOwn)) return { owner: "own", ground: "inferred", call: sure.id };
  if (writers.some(isOwn)) return unclear(writers.findLast(isOwn)!.id);
  if (running.some(({ kind, ran }) => kind === "checkout" && !ran)) return { owner: "checkout" };

  const bystanders = running.filter(({ kind }) => kind === "bystander");
  if (bystanders.length > 0) return unclear(bystanders.findLast(isOwn)?.id, "runner");
  if (writers.length > 0) return { owner: "other" };
  // An earlier command may have changed it before someone else did, or have left a process running.
  const earlier = commands.findLast((call) =>
    isOwn(call) && (call.earliest ?? call.startedAt) <= at &&
    (call.kind === "shell" || (!call.versions && names(call, path)))
  );
  return unclear(earlier?.id);
}

/**
 * A deletion is dated by its folder, whose time any later new file moves on. So it belongs to a command that removed
 * a folder above it, or, where a later call explains the time, to the only session that ran a program before.
 */
export function attributeDeletion({ path, at }: Dated, calls: WritingCall[], self: number): Attribution {
  const remover = calls.findLast(({ paths, versions, versionsBefore }) =>
    paths.some((folder, index) =>
      folder !== path && isWithin(path, folder) && versions?.[index]?.stamp === "absent" &&
      versionsBefore?.[index]?.stamp !== "absent"
    )
  );
  if (remover) return namedBy(remover, self);
  const found = attribute({ path, at }, calls, self);
  if (found.owner !== "unclear" && found.owner !== "runner") return found;
  const isExplained = calls.some((call) =>
    call.kind === "edit"
      ? call.versions?.some((version) => version.stamp !== "absent" && Math.abs(version.at - at) <= SAME_WRITE_MS)
      : call.kind !== "shell" && !call.ran && wasRunning(call, at)
  );
  const writers = calls.filter((call) => call.kind === "shell" && call.startedAt <= at && worksOn(call, path));
  const isOwn = isExplained && writers.length > 0 && writers.every(({ session, ran }) => session === self && !ran);
  return isOwn ? { owner: "own", ground: "inferred", call: writers.at(-1)!.id } : found;
}

/** Whether a file with that time of birth was made by one of the session's calls. */
export function wasBornInOwnCall(born: number, calls: WritingCall[], self: number): boolean {
  return calls.some((call) =>
    call.session === self && call.ran !== "maybe" &&
    (call.kind === "edit"
      ? call.versions?.some((left, index) => left.born === born && call.versionsBefore?.[index]?.stamp === "absent")
      : wasRunning(call, born))
  );
}

/** Git dates a commit to the second, so a call that says it commits comes before one that only ran then. */
export function isOwnCommit({ at }: Pick<Move, "at">, calls: WritingCall[], self: number): boolean {
  const running = calls.filter((call) => call.kind !== "edit" && wasRunning(call, at));
  return (running.some((call) => call.commits) ? running.filter((call) => call.commits) : running)
    .some((call) => call.session === self);
}

export function wasRunning({ startedAt, endedAt = startedAt + OPEN_CALL_MS }: WritingCall, at: number): boolean {
  // Some file systems keep only whole seconds, or even ones.
  const coarseness = at % 1000 === 0 ? 2000 : 0;
  return at + coarseness >= startedAt && Math.floor(at) <= endedAt;
}

function names({ paths }: WritingCall, path: string): boolean {
  return paths.some((named) => isWithin(path, named));
}

function worksOn(call: WritingCall, path: string): boolean {
  return call.trees.some((tree) => isWithin(path, tree)) || names(call, path);
}
