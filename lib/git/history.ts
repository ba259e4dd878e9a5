import type { Env } from "../base/paths.ts";
import { MAX_INPUT_BYTES } from "../base/run_sync.ts";
import { fieldsOf, runGit } from "./run_git.ts";
import type { Content } from "../model/content.ts";
import { contentInGit } from "./status.ts";

const MAX_MOVES = 200;
const SUBMODULE_MODE = "160000";
/** A SHA-256 id and its newline take 65 bytes. */
const IDS_AT_ONCE: number = Math.floor(MAX_INPUT_BYTES / 65);

/** One move of HEAD. */
export interface Move {
  to: string;
  /** In whole seconds, as milliseconds. */
  at: number;
  /** It made a commit of new work, where a pull or checkout only brings what others made. */
  authored: boolean;
  isReset: boolean;
  subject: string;
}

/** The latest moves of HEAD, newest first. */
export function headMoves(top: string, env: Env): Move[] {
  const args = ["log", "--walk-reflogs", "-z", `-${MAX_MOVES}`, "--date=unix", "--format=%H %gd %gs%n%s", "HEAD", "--"];
  return (fieldsOf(runGit(top, args, env)) ?? []).flatMap((line) => {
    const [, to, seconds, reason = "", subject = ""] = /^(\w+) \S*\{(\d+)\} ?([^\n]*)\n?(.*)/s.exec(line) ?? [];
    const authored = /^(?:commit|cherry-pick|revert|am|rebase \(continue\))/.test(reason);
    return to ? [{ to, at: Number(seconds) * 1000, authored, isReset: reason.startsWith("reset"), subject }] : [];
  });
}

/** Each file that differs between two commits, with its object in both. `from` is empty before the first commit. */
export function filesBetween(
  top: string,
  from: string,
  to: string,
  env: Env,
): Map<string, { before: Content; after: Content }> | undefined {
  const emptyTree = (): string =>
    runGit(top, ["hash-object", "-t", "tree", "--stdin"], env, "")?.toString().trim() ?? "";
  const fields = fieldsOf(
    runGit(top, ["diff-tree", "-r", "-z", "--no-renames", from || emptyTree(), to || emptyTree()], env),
  );
  if (!fields) return undefined;
  const files = new Map<string, { before: Content; after: Content }>();
  for (let i = 0; i + 1 < fields.length; i += 2) {
    const [oldMode, mode, before, after] = fields[i]!.slice(1).split(" ");
    if (mode === SUBMODULE_MODE || oldMode === SUBMODULE_MODE) continue;
    files.set(fields[i + 1]!, { before: contentInGit(before!, oldMode), after: contentInGit(after!, mode) });
  }
  return files;
}

/** Whether HEAD has commits that no remote branch is known to have. Undefined when git cannot tell. */
export function hasUnpushedCommits(top: string, env: Env): boolean | undefined {
  const output = runGit(top, ["rev-list", "-1", "HEAD", "--not", "--remotes", "--"], env);
  return output && output.length > 0;
}

/** Whether no object's id starts with `id`. False when git cannot tell. */
export function lacksObject(top: string, id: string, env: Env): boolean {
  return runOnIds(top, ["cat-file", "--batch-check"], [id], env).toString().trim() === `${id} missing`;
}

/** Whether a commit or a stash that was made since that time holds the object. */
export function wasCommittedSince(top: string, id: string, time: number, env: Env): boolean {
  const args = [
    "log",
    "--all",
    "-m",
    "-1",
    "--format=%H",
    `--since=@${Math.floor(time / 1000)}`,
    `--find-object=${id}`,
  ];
  return (runGit(top, args, env)?.length ?? 0) > 0;
}

/** The bytes of each object that the repo has. */
export function readObjects(top: string, ids: string[], env: Env): Map<string, Buffer> {
  const output = runOnIds(top, ["cat-file", "--batch"], ids, env);
  const texts = new Map<string, Buffer>();
  for (let at = 0, end = output.indexOf("\n"); end >= 0; end = output.indexOf("\n", at)) {
    const [id, , size] = output.toString("utf8", at, end).split(" ");
    at = end + 1;
    if (size === undefined) continue;
    texts.set(id!, output.subarray(at, at + Number(size)));
    at += Number(size) + 1;
  }
  return texts;
}

/** The output of a git command that reads object ids from stdin. */
function runOnIds(top: string, args: string[], ids: string[], env: Env): Buffer {
  const outputs: Buffer[] = [];
  for (let at = 0; at < ids.length; at += IDS_AT_ONCE) {
    outputs.push(runGit(top, args, env, `${ids.slice(at, at + IDS_AT_ONCE).join("\n")}\n`) ?? Buffer.alloc(0));
  }
  return Buffer.concat(outputs);
}
