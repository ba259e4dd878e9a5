// The paths that the user has locked, in a plain file for each project, since a hook reads them without the store.
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fingerprint } from "../base/fingerprint.ts";
import { commonGitDir } from "../git/run_git.ts";

/** When each was locked, by its path or glob within the project. */
export type Locks = Record<string, number>;

export function readLocks(stateDir: string, root: string): Locks {
  const file = existsSync(join(stateDir, "locks")) && locksFile(stateDir, root);
  return file && existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : {};
}

export async function writeLocks(stateDir: string, root: string, locks: Locks): Promise<void> {
  const { writeAtomically } = await import("../base/atomic_write.ts");
  const file = locksFile(stateDir, root);
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  writeAtomically(file, JSON.stringify(locks), { mode: 0o600, durable: true });
}

/** A repo's worktrees share one. */
function locksFile(stateDir: string, root: string): string {
  return join(stateDir, "locks", `${fingerprint(commonGitDir(root) ?? root)}.json`);
}
