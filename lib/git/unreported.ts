// The tracked files about which `git status` cannot be believed.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { namesFromBytes } from "../base/file_names.ts";
import type { Env } from "../base/paths.ts";
import { mayHideFiles } from "./index_flags.ts";
import { askGit, gitDir, type GitFailure, hasOuterFilters, ownFilters } from "./run_git.ts";

export interface UnreportedFile {
  name: string;
  /** The object in the index. */
  id: string;
  /**
   * `hidden`: marked skip-worktree or assume-unchanged, so git never reports it. `filtered`: it goes through a filter
   * that may leave something out, or through one of the repo's, which we do not run, so git reports a mere touch.
   */
  why: "hidden" | "filtered";
}

export function unreportedFiles(top: string, idLength: number, env: Env): UnreportedFile[] | GitFailure {
  const found = new Map<string, UnreportedFile>();
  const index = join(gitDir(top) ?? top, "index");
  const filtered = ["filtered", ".", ":(exclude,attr:!filter)"] as const;
  const searches = [
    ...ownFilters(top, env).length > 0
      ? [filtered]
      : hasOuterFilters(top, env)
      ? [[...filtered, ":(exclude,attr:filter=lfs)"] as const]
      : [],
    // A look at the index spares nearly every scan a second git.
    ...existsSync(index) && mayHideFiles(index, (idLength || 40) / 2) ? [["hidden"] as const] : [],
  ];
  for (const [why, ...pathspecs] of searches) {
    const list = (...flags: string[]): Buffer | GitFailure =>
      askGit(top, ["ls-files", "-z", "-v", "--stage", ...flags, "--", ...pathspecs], env);
    // Without this flag, which came with git 2.35, a sparse index is expanded to every file of the repo.
    const sparse = list("--sparse");
    const output = "failure" in sparse && /unknown option/.test(sparse.failure) ? list() : sparse;
    if ("failure" in output) return output;
    for (const line of namesFromBytes(output)) {
      if (why === "hidden" && !/^[a-zS]/.test(line)) continue;
      const [, id, name] = /^. 1[02]\d+ (\w+) 0\t(.+)/s.exec(line) ?? [];
      if (id && name) found.set(name, { name, id, why });
    }
  }
  return [...found.values()];
}
