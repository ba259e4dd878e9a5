import { sep } from "node:path";

const IGNORES_CASE: boolean = process.platform === "win32";

/** Whether `path` is `dir` or lies under it. Both are absolute and normalised; whole components are compared. */
export function isWithin(path: string, dir: string): boolean {
  const [inner, outer] = IGNORES_CASE ? [path.toLowerCase(), dir.toLowerCase()] : [path, dir];
  return inner === outer || inner.startsWith(outer.endsWith(sep) ? outer : outer + sep);
}

/** A path for people: relative to `root`, with `/`, when it lies under it. */
export function displayPath(path: string, root: string): string {
  if (!isWithin(path, root)) return path;
  return path.slice(root.endsWith(sep) ? root.length : root.length + 1).replaceAll(sep, "/") || ".";
}
