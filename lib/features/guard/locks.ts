// No agent may change a locked path. A call that names one is stopped, and what a script did is found by content.
import { join } from "node:path";
import { globMatcher } from "../../base/globs.ts";
import { oneLine } from "../../base/printable.ts";
import { displayPath, isWithin } from "../../base/within.ts";
import { someOf } from "../../base/wording.ts";
import { type Content, sameContent } from "../../model/content.ts";
import type { Change, Footprint } from "../../model/workspace.ts";
import type { Locks } from "../../store/locks.ts";
import { isByProduct } from "../../workspace/by_products.ts";
import type { GuardEnv } from "./guard_env.ts";
import type { Harm } from "./rule.ts";

/** Since when a file has been locked, by its name in its work tree. Undefined for one that is not. */
export type LockedSince = (name: string) => number | undefined;

export async function lockedSince(locks: Locks): Promise<LockedSince> {
  const matchers = await Promise.all(
    Object.entries(locks).map(async ([written, at]) => {
      const lock = written.replace(/^\.?\/|\/$/g, "");
      const fits = /[*?{]/.test(lock) ? await globMatcher([lock, `${lock}/**`]) : undefined;
      return { at, has: (name: string) => lock === "." || `${name}/`.startsWith(`${lock}/`) || fits?.(name) };
    }),
  );
  return (name) => matchers.find(({ has }) => has(name))?.at;
}

/** The locked files among those that a call names. */
export function lockedTargets({ paths, trees }: Footprint, since: LockedSince, guardEnv: GuardEnv): string[] {
  return paths.flatMap((path) => {
    const tree = trees.findLast((one) => isWithin(path, one) && guardEnv.zone(one) === "project");
    if (!tree) return [];
    const name = displayPath(path, tree);
    const inside = guardEnv.kind(path) === "folder"
      ? guardEnv.git(tree, "ls-files", "--cached", "--others", "--exclude-standard", "--", `:(literal)${name}`) ??
        [name]
      : [name];
    return inside.filter((one) => since(one) !== undefined && !isByProduct(one, true)).map((one) => join(tree, one));
  });
}

export function lockHarm(paths: string[], root: string): Harm {
  return {
    loss: `the user's lock on ${someOf(paths.map((path) => oneLine(displayPath(path, root), 80)))}`,
    instead: "leave what is locked as it is, and tell the user if the task cannot be done without it",
  };
}

export interface BrokenLock {
  path: string;
  /** What it is to hold again. */
  before: Content;
}

/** With `guarded`, a call that names a locked file got past the guard, so the user has allowed its change. */
export function brokenLocks(changes: readonly Change[], since: LockedSince, guarded: boolean): BrokenLock[] {
  return [...Map.groupBy(changes, ({ path }) => path)].flatMap(([path, all]) => {
    const lockedAt = since(displayPath(path, all[0]!.tree)) ?? Infinity;
    const own = all.filter(({ owner, mixed, at }) => owner === "own" && !mixed && at >= lockedAt);
    const first = own.find(({ ground }) => !guarded || ground === "inferred");
    const isMended = first && [own.at(-1)!, all.at(-1)!].some(({ after }) => sameContent(after, first.before));
    return first && !isMended ? { path, before: first.before } : [];
  });
}
