import { execFileSync } from "node:child_process";
import { findProgram, type Sandbox } from "./sandbox.ts";

/** Gives the repo at `top` a sparse index, and commits `folders` × 500 files outside its cone of src and test. */
export function addFilesOutsideCone(sandbox: Sandbox, top: string, folders: number): void {
  const git = (args: string[], input = "") =>
    execFileSync(findProgram("git"), args, { cwd: top, env: sandbox.env, input, encoding: "utf8" }).trim();
  const treeOf = (length: number, entry: string) =>
    git(["mktree"], Array.from({ length }, (_, at) => `${entry}\tpart${at}\n`).join(""));
  git(["sparse-checkout", "set", "--cone", "--sparse-index", "src", "test"]);
  const folder = treeOf(500, `100644 blob ${git(["hash-object", "-w", "--stdin"], "1\n")}`);
  const others = `040000 tree ${treeOf(folders, `040000 tree ${folder}`)}\tothers\n`;
  const tree = git(["mktree"], `${git(["ls-tree", "HEAD"])}\n${others}`);
  git(["reset", "-q", "--hard", git(["commit-tree", "-p", "HEAD", "-m", "Add the others", tree])]);
}
