import type { Env } from "../base/paths.ts";
import { fieldsOf, runGit } from "./run_git.ts";

export interface StatusEntry {
  /** Relative to the top level, with `/`. A folder that git does not look into ends with one. */
  path: string;
  /** Git's two letters: staged, then unstaged. `??` is untracked and `!!` ignored. */
  code: string;
  /** The object in HEAD; empty when HEAD has none. */
  base: string;
}

export interface Status {
  /** Empty before the first commit. */
  head: string;
  entries: StatusEntry[];
}

/** What differs from HEAD. Submodules are left out: git would look into them with their own config. */
export function gitStatus(
  top: string,
  env: Env,
  extra: readonly string[] = ["--untracked-files=all"],
): Status | undefined {
  const args = [
    "status",
    "--porcelain=v2",
    "-z",
    "--branch",
    "--no-ahead-behind",
    "--no-renames",
    "--ignore-submodules=all",
  ];
  const fields = fieldsOf(runGit(top, [...args, ...extra], env));
  if (!fields) return undefined;
  const status: Status = { head: "", entries: [] };
  for (const field of fields) {
    const kind = field[0]!;
    if (kind === "#") status.head = /^# branch\.oid ([0-9a-f]+)$/.exec(field)?.[1] ?? status.head;
    else if (kind === "?" || kind === "!") status.entries.push({ path: field.slice(2), code: kind + kind, base: "" });
    else {
      const parts = field.split(" ");
      const [base, pathAt] = kind === "u" ? [parts[8]!, 10] : [parts[6]!, 8];
      status.entries.push({ path: parts.slice(pathAt).join(" "), code: parts[1]!, base: objectId(base) });
    }
  }
  return status;
}

/** Git writes zeros for "no object". */
export function objectId(id: string): string {
  return /^0+$/.test(id) ? "" : id;
}
