// The bytes that a committed file had on disk, which line endings and filters make differ from git's object.
import type { Env } from "../base/paths.ts";
import { fieldsOf, ownFilters, runGit } from "./run_git.ts";

export type IndexSizes = Map<string, { id: string; size: number }>;

/** Git's index knows how large each file was on disk when it last looked. */
export function sizesInIndex(top: string, env: Env): IndexSizes {
  const text = runGit(top, ["ls-files", "-z", "--stage", "--debug"], env)?.toString() ?? "";
  const entries = text.matchAll(/\d{6} (\w+) 0\t([^\0]+)\0(?: {2}.*\n){4} {2}size: (\d+)/g);
  return new Map(Array.from(entries, ([, id, name, size]) => [name!, { id: id!, size: Number(size) }]));
}

/** Undefined when only one of the repo's own filters could tell, since those are never run. */
export function checkoutBytes(
  top: string,
  { name, id, object }: { name: string; id: string; object: Buffer },
  sizes: IndexSizes,
  env: Env,
): Buffer | undefined {
  const filters = ownFilters(top, env);
  const filter = filters.length > 0 && fieldsOf(runGit(top, ["check-attr", "-z", "filter", "--", name], env))?.[2];
  if (filter && filters.includes(filter)) return undefined;
  const size = sizes.get(name)?.id === id ? sizes.get(name)!.size : undefined;
  if (size === object.length) return object;
  const checkedOut = runGit(top, ["cat-file", "--filters", `--path=${name}`, id], env);
  // Git takes in a file with CRLF that it would itself write with LF.
  const withCrlf = Buffer.from(object.toString("latin1").replace(/\r?\n/g, "\r\n"), "latin1");
  return checkedOut?.length !== size && withCrlf.length === size ? withCrlf : checkedOut;
}
