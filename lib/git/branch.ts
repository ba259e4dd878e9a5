import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gitDir, runGit } from "./run_git.ts";

/** The branch of a work tree, or the start of its commit's id. */
export function branchOf(top: string): string | undefined {
  try {
    const head = readFileSync(join(gitDir(top)!, "HEAD"), "utf8").trim();
    // A repo that keeps its refs in a table has only a placeholder here.
    if (head.endsWith("/.invalid")) {
      const ask = (...args: string[]): string | undefined => runGit(top, args, process.env)?.toString().trim();
      return ask("branch", "--show-current") || ask("rev-parse", "HEAD")?.slice(0, 7);
    }
    return head.startsWith("ref:") ? head.replace(/^ref: (?:refs\/heads\/)?/, "") : head.slice(0, 7);
  } catch {
    return undefined;
  }
}
