// The commits of a branch.
import type { Env } from "../base/paths.ts";
import type { Content } from "../model/content.ts";
import { branchOf } from "./branch.ts";
import { fieldsOf, runGit } from "./run_git.ts";
import { contentInGit } from "./status.ts";

const REMOTE_DEFAULTS: readonly string[] = ["origin/HEAD", "origin/main", "origin/master"];
const LOCAL_DEFAULTS: readonly string[] = ["main", "master", "trunk"];

export interface RangeCommit {
  id: string;
  subject: string;
  /** What it leaves in each file that it changes. */
  files: [name: string, content: Content][];
}

export function commitNamed(top: string, name: string, env: Env): string | undefined {
  return lineOf(top, ["rev-parse", "--verify", "--quiet", "--end-of-options", `${name}^{commit}`], env);
}

/** Both are ids. */
export function mergeBase(top: string, a: string, b: string, env: Env): string | undefined {
  return lineOf(top, ["merge-base", a, b], env);
}

/** Where `head` left the default branch. Undefined on that branch itself, unless a remote has it. */
export function forkPoint(top: string, head: string, env: Env): string | undefined {
  const isDefault = LOCAL_DEFAULTS.includes(branchOf(top) ?? "");
  const names = [
    ...REMOTE_DEFAULTS.map((name) => `refs/remotes/${name}`),
    ...isDefault ? [] : LOCAL_DEFAULTS.map((name) => `refs/heads/${name}`),
  ];
  const tip = names.values().map((name) => commitNamed(top, name, env)).find(Boolean);
  return tip && mergeBase(top, tip, head, env);
}

/** The latest `most` commits of `to` that `from` lacks, oldest first. Both are ids, and `from` may be empty. */
export function commitsBetween(
  top: string,
  from: string,
  to: string,
  most: number,
  env: Env,
): RangeCommit[] | undefined {
  const format = ["-z", "--raw", "--root", "--no-abbrev", "--no-renames", "--format=%H %s", "--reverse", `-${most}`];
  const fields = fieldsOf(runGit(top, ["log", ...format, from ? `${from}..${to}` : to, "--"], env));
  if (!fields) return undefined;
  const commits: RangeCommit[] = [];
  for (let at = 0; at < fields.length; at++) {
    const [first = "", ...rest] = fields[at]!.trimStart().split(" ");
    if (first.startsWith(":")) commits.at(-1)!.files.push([fields[++at]!, contentInGit(rest[2]!, rest[0])]);
    else if (first) commits.push({ id: first, subject: rest.join(" "), files: [] });
  }
  return commits;
}

function lineOf(top: string, args: string[], env: Env): string | undefined {
  return runGit(top, args, env)?.toString().trim() || undefined;
}
