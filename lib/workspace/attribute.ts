import type { StoredCall } from "../store/calls.ts";
import { isWithin } from "../base/within.ts";
import { pathMark } from "../session/footprint.ts";
import type { Evidence } from "./evidence.ts";
import type { Change } from "./tree.ts";

/** A call that never reported its end, as after a crash, is not taken to run longer than this. */
const OPEN_CALL_MS = 10 * 60 * 1000;

type Owner = StoredCall | "other" | "runner" | "unclear";

/** Enters `changes` in the evidence of the session with key `self`. Returns the paths whose owner is unclear. */
export function enterChanges(evidence: Evidence, changes: Change[], calls: StoredCall[], self: number): string[] {
  const unclear: string[] = [];
  for (const change of changes) {
    const { path, tree, before, after, at, brought } = change;
    const owner = brought ? "other" : ownerOf(change, calls, self);
    const known = evidence.files[path];
    if (change.byProduct && !known && !calls.some((call) => call.kind === "edit" && call.paths.includes(path))) {
      continue;
    }
    if (typeof owner === "object") {
      const start = known ?? { tree, origin: before, atPrompt: before, handedBack: before };
      evidence.files[path] = {
        ...start,
        authored: after,
        current: after,
        brought: false,
        changedAt: at,
        changedBy: owner.id,
      };
    } else if (known) Object.assign(known, { current: after, brought });
    if (owner === "unclear") unclear.push(path);
  }
  return unclear;
}

export function ownsChange(change: Pick<Change, "path" | "at">, calls: StoredCall[], self: number): boolean {
  return typeof ownerOf(change, calls, self) === "object";
}

function ownerOf(change: Pick<Change, "path" | "at">, calls: StoredCall[], self: number): Owner {
  const mark = pathMark(change.path);
  const naming = calls.filter((call) => call.paths.includes(call.kind === "edit" ? change.path : mark));
  const running = calls.filter((call) => call.kind !== "edit" && wasRunning(call, change.at));
  const ownWriter = running.findLast((call) => call.session === self && call.kind === "shell");
  const ownNaming = naming.findLast((call) => call.session === self);
  if (ownNaming) return ownWriter ?? ownNaming;
  if (naming.some((call) => !ownWriter || (call.endedAt ?? Infinity) >= change.at)) return "other";

  const rival = running.some((call) =>
    call.session !== self && call.kind === "shell" && call.trees.some((tree) => isWithin(change.path, tree))
  );
  if (ownWriter) return rival ? "unclear" : ownWriter;
  if (running.some((call) => call.kind === "bystander")) return "runner";
  return rival ? "other" : "unclear";
}

function wasRunning({ startedAt, endedAt = startedAt + OPEN_CALL_MS }: StoredCall, at: number): boolean {
  // Some file systems keep only whole seconds, or even ones.
  const coarseness = at % 1000 === 0 ? 2000 : 0;
  return at + coarseness >= startedAt && Math.floor(at) <= endedAt;
}
