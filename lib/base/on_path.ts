// The usual library for this loads node:fs/promises, which would add a millisecond to every hook.
import { statSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import type { Env } from "./paths.ts";

/** Every program of that name on PATH. The current and relative folders are left out: they may be a cloned repo. */
export function onPath(program: string, env: Env, pathExt = ".exe;.cmd"): string[] {
  const names = process.platform === "win32" ? pathExt.split(";").map((ending) => program + ending) : [program];
  const dirs = (env.PATH ?? env.Path ?? "").split(delimiter).filter((dir) => isAbsolute(dir));
  return [...new Set(dirs.flatMap((dir) => names.map((name) => join(dir, name))))].filter(isProgram);
}

function isProgram(path: string): boolean {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats?.isFile() === true && (process.platform === "win32" || (stats.mode & 0o111) !== 0);
  } catch {
    // A folder on PATH may be closed to us.
    return false;
  }
}
