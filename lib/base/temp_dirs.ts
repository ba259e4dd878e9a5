import { isAbsolute } from "node:path";
import type { Env } from "./paths.ts";
import { realPath } from "./project_root.ts";

/** The machine's temp folders, with symlinks resolved. */
export function tempDirs(env: Env): string[] {
  const usual = ["/tmp", "/var/tmp", "/dev/shm", ...process.platform === "darwin" ? ["/var/folders"] : []];
  return [...usual, env.TMPDIR, env.TEMP, env.TMP].flatMap((dir) => dir && isAbsolute(dir) ? [realPath(dir)] : []);
}
