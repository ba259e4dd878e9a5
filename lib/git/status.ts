import { namesFromBytes } from "../base/file_names.ts";
import type { Env } from "../base/paths.ts";
import { ABSENT, type Content } from "../model/content.ts";
import { askGit, type GitFailure } from "./run_git.ts";

export interface StatusEntry {
  /** Relative to the top level, with `/`. A folder that git does not look into ends with one. */
  path: string;
  /** Git's two letters: staged, then unstaged. `??` is untracked and `!!` ignored. */
  code: string;
  /** The object in HEAD; empty when HEAD has none. */
  base: string;
  /** Git's mode for that object. */
  baseMode?: string;
}

export interface Status {
  /** Empty before the first commit. */
  head: string;
  entries: StatusEntry[];
}

export function gitStatus(top: string, env: Env, extra: readonly string[]): Status | undefined {
  const status = askStatus(top, env, extra);
  return "failure" in status ? undefined : status;
}

/** What differs from HEAD. Submodules are left out: git would look into them with their own config. */
export function askStatus(top: string, env: Env, extra: readonly string[]): Status | GitFailure {
  const format = ["--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames", "--ignore-submodules=all"];
  const output = askGit(top, ["status", ...format, ...extra], env);
  if ("failure" in output) return output;
  const status: Status = { head: "", entries: [] };
  for (const field of namesFromBytes(output)) {
    const kind = field[0]!;
    if (kind === "#") status.head = /^# branch\.oid ([0-9a-f]+)$/.exec(field)?.[1] ?? status.head;
    else if (kind === "?" || kind === "!") status.entries.push({ path: field.slice(2), code: kind + kind, base: "" });
    else {
      const parts = field.split(" ");
      const [baseMode, base, pathAt] = kind === "u" ? [parts[4]!, parts[8]!, 10] : [parts[3]!, parts[6]!, 8];
      const path = parts.slice(pathAt).join(" ");
      status.entries.push({ path, code: parts[1]!, base: isNoObject(base) ? "" : base, baseMode });
    }
  }
  return status;
}

/** The content that git's object and mode stand for. */
export function contentInGit(id: string, mode?: string): Content {
  if (isNoObject(id)) return ABSENT;
  if (mode === "120000") return { kind: "link", id, checkedOut: true };
  return { kind: "file", id, executable: mode === undefined ? undefined : mode === "100755", checkedOut: true };
}

function isNoObject(id: string): boolean {
  return /^0*$/.test(id);
}
