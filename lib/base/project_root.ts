import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";

/** The git top level of `dir`, else `dir` itself. Symlinks are resolved. Starts no process. */
export function projectRoot(dir: string): string {
  const real = realPath(dir);
  return gitTopLevel(real) ?? real;
}

export function gitTopLevel(dir: string): string | undefined {
  for (let current = dir;; current = dirname(current)) {
    if (existsSync(join(current, ".git"))) return current;
    if (dirname(current) === current) return undefined;
  }
}

/** Resolves symlinks in as much of `path` as exists. */
export function realPath(path: string): string {
  let existing = resolve(path);
  let rest = "";
  while (!existsSync(existing) && dirname(existing) !== existing) {
    rest = join(basename(existing), rest);
    existing = dirname(existing);
  }
  try {
    return join(realpathSync.native(existing), rest);
  } catch {
    return resolve(path);
  }
}
