import { existsSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import type { Env } from "./paths.ts";

/** Every program of that name on PATH. Relative folders are left out: they would find a file in the user's repo. */
export function onPath(program: string, env: Env, extensions: readonly string[] = [".exe", ".cmd"]): string[] {
  const names = process.platform === "win32" ? extensions.map((extension) => program + extension) : [program];
  return (env.PATH ?? env.Path ?? "").split(delimiter).filter((dir) => isAbsolute(dir))
    .flatMap((dir) => names.map((name) => join(dir, name))).filter((path) => existsSync(path));
}
