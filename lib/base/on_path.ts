import { delimiter, dirname, isAbsolute, resolve } from "node:path";
import which from "which";
import type { Env } from "./paths.ts";

/** Every program of that name on PATH. The current and relative folders are left out: they may be a cloned repo. */
export function onPath(program: string, env: Env, pathExt = ".exe;.cmd"): string[] {
  const dirs = (env.PATH ?? env.Path ?? "").split(delimiter).filter((dir) => isAbsolute(dir));
  const found = which.sync(program, { all: true, nothrow: true, path: dirs.join(delimiter), pathExt }) ?? [];
  return [...new Set(found)].filter((path) => dirs.some((dir) => resolve(dir) === dirname(path)));
}
