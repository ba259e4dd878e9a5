import { join } from "node:path";
import { realPath } from "../../lib/base/project_root.ts";
import { valueIn } from "../../lib/base/read_json.ts";
import { isWithin } from "../../lib/base/within.ts";

/** By the `trustedFolders.json` in `userDir`, as Gemini CLI and Qwen Code keep it. The innermost rule decides. */
export function isTrustedFolder(root: string, userDir: string): boolean {
  const [rule] = Object.entries(valueIn(join(userDir, "trustedFolders.json")) ?? {})
    .map(([dir, level]) => ({ dir: realPath(level === "TRUST_PARENT" ? join(dir, "..") : dir), level }))
    .filter(({ dir }) => isWithin(root, dir)).sort((a, b) => b.dir.length - a.dir.length);
  return rule !== undefined && rule.level !== "DO_NOT_TRUST";
}
