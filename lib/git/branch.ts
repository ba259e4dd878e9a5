import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gitDir } from "./run_git.ts";

/** The branch of a work tree, or the start of its commit's id. Starts no process. */
export function branchOf(top: string): string | undefined {
  try {
    const head = readFileSync(join(gitDir(top)!, "HEAD"), "utf8").trim();
    // A repo that keeps its refs in a table has only a placeholder here.
    if (head.endsWith("/.invalid")) return undefined;
    return head.startsWith("ref:") ? head.replace(/^ref: (?:refs\/heads\/)?/, "") : head.slice(0, 7);
  } catch {
    return undefined;
  }
}
