// The tracked files about which `git status` cannot be believed.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { namesFromBytes } from "../base/file_names.ts";
import type { Env } from "../base/paths.ts";
import { askGit, gitDir, type GitFailure, ownFilters } from "./run_git.ts";

const ASSUME_UNCHANGED_OR_EXTENDED = 0xc000;
const NAME_LENGTH = 0x0fff;

export interface UnreportedFile {
  name: string;
  /** The object in the index. */
  id: string;
  /**
   * `hidden`: marked skip-worktree or assume-unchanged, so git never reports it. `filtered`: it goes through a filter
   * of the repo's, which we do not run, so git reports a mere touch.
   */
  why: "hidden" | "filtered";
}

export function unreportedFiles(top: string, idLength: number, env: Env): UnreportedFile[] | GitFailure {
  const found = new Map<string, UnreportedFile>();
  const searches = [
    ...ownFilters(top, env).length > 0 ? [["filtered", ".", ":(exclude,attr:!filter)"] as const] : [],
    ...mayHideFiles(top, idLength) ? [["hidden"] as const] : [],
  ];
  for (const [why, ...pathspecs] of searches) {
    const output = askGit(top, ["ls-files", "-z", "-v", "--stage", "--", ...pathspecs], env);
    if ("failure" in output) return output;
    for (const line of namesFromBytes(output)) {
      if (why === "hidden" && !/^[a-zS]/.test(line)) continue;
      const [, id, name] = /^. 1[02]\d+ (\w+) 0\t(.+)/s.exec(line) ?? [];
      if (id && name) found.set(name, { name, id, why });
    }
  }
  return [...found.values()];
}

/** A look at the index's flags, which spares nearly every scan a second git. In doubt the answer is yes. */
function mayHideFiles(top: string, idLength: number): boolean {
  const file = join(gitDir(top) ?? top, "index");
  if (!existsSync(file)) return false;
  const index = readFileSync(file);
  if (index.length < 12 || index.readUInt32BE(4) !== 2) return true;
  const flagsAt = 40 + (idLength || 40) / 2;
  let at = 12;
  for (let left = index.readUInt32BE(8); left > 0; left--) {
    if (at + flagsAt + 2 > index.length) return true;
    const flags = index.readUInt16BE(at + flagsAt);
    if (flags & ASSUME_UNCHANGED_OR_EXTENDED || (flags & NAME_LENGTH) === NAME_LENGTH) return true;
    at += (flagsAt + 2 + (flags & NAME_LENGTH) + 8) & ~7;
  }
  // A split index keeps most entries in another file, and says so in its first extension.
  return index.toString("latin1", at, at + 4) === "link";
}
