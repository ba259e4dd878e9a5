import { existsSync, readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { statOf } from "./disk.ts";
import { once } from "./memo.ts";
import { homeDir } from "./paths.ts";

/** As many as Linux follows. */
const MAX_LINKS = 40;

/** The git top level of `dir`, else `dir` itself. Symlinks are resolved. Starts no process. */
export function projectRoot(dir: string): string {
  const real = realPath(dir);
  return gitTopLevel(real) ?? real;
}

const realHome: () => string = once(() => realPath(homeDir()));

/** A repo of dotfiles does not count: it would make all that is in the home folder one project. */
export function gitTopLevel(dir: string): string | undefined {
  const top = repoAround(dir);
  return top === undefined || top === realHome() ? undefined : top;
}

/** The work tree that git itself would find from `dir`. */
export function repoAround(dir: string): string | undefined {
  for (let current = dir;; current = dirname(current)) {
    if (existsSync(join(current, ".git"))) return current;
    if (dirname(current) === current) return undefined;
  }
}

/**
 * Where a write to `path` would land: every symlink is followed, also one whose target does not exist yet. Never
 * throws. Links that form a loop are left as they are.
 */
export function realPath(path: string): string {
  let [head, rest] = [resolve(path), ""];
  try {
    for (let links = 0; !existsSync(head) && dirname(head) !== head;) {
      if (!statOf(head)?.isSymbolicLink()) [head, rest] = [dirname(head), join(basename(head), rest)];
      else if (links++ < MAX_LINKS) head = resolve(realpathSync.native(dirname(head)), readlinkSync(head));
      else return join(realpathSync.native(dirname(head)), basename(head), rest);
    }
    return join(realpathSync.native(head), rest);
  } catch {
    return resolve(path);
  }
}
