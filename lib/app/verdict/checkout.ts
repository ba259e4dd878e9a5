// A checkout's files, and how they differ from those of another moment.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { memo } from "../../base/memo.ts";
import { displayPath } from "../../base/within.ts";
import { localFiles } from "../../engine/local_files.ts";
import { needsRun } from "../../features/proof/needs_run.ts";
import type { Project } from "../../features/proof/project.ts";
import { filesBetween, headMoves } from "../../git/history.ts";
import { runGit } from "../../git/run_git.ts";
import { contentInGit } from "../../git/status.ts";
import { belongsToProject } from "../../git/worktrees.ts";
import { ABSENT, type Content, hasBytes, sameContent } from "../../model/content.ts";
import type { Session } from "../../model/session.ts";
import type { TreeFiles } from "../../model/tree_files.ts";
import { allSessions } from "../../store/sessions.ts";
import { isByProduct } from "../../workspace/by_products.ts";
import { fileReader } from "../../workspace/read_file.ts";
import { scanTree } from "../../workspace/scan_tree.ts";
import { treeFilesOf, withoutMode } from "../../workspace/tree_files.ts";
import type { Context } from "../app.ts";

export interface Checkout {
  root: string;
  project: Project;
  /** Those that have worked in any work tree of its repo, the latest first. */
  sessions: Session[];
  /** The files that are judged. */
  files: TreeFiles;
  /** The commit that it was on when its first session began. */
  firstHead?: string;
  contentOf(name: string): Content;
  /** Whether the judged file holds this. */
  holds(name: string, content: Content): boolean;
  /** What `other` has in each file that differs and that a test could depend on. Undefined when git cannot compare. */
  differences(other: TreeFiles): Map<string, Content> | undefined;
}

/** With `commit`, that commit's files are judged in place of those on the disk. */
export async function readCheckout(context: Context, root: string, commit?: string): Promise<Checkout> {
  const { store, env, clock } = context;
  const view = localFiles(env);
  const project = await view.project(root, (await view.config(root)).config.tests);
  const isOurs = memo((tree: string) => tree === root || (existsSync(tree) && belongsToProject(tree, root)));
  const sessions = allSessions(store).filter((one) => isOurs(one.root) || root in one.workspace.trees);
  const onDisk = memo((tree: string): TreeFiles => {
    const scan = scanTree(tree, undefined, Infinity, { env, at: clock(), checkpoint: undefined });
    if ("failure" in scan) throw new Error(`The files in ${tree} cannot be judged: ${scan.failure}.`);
    return treeFilesOf(tree, scan.view.head, scan.view.files);
  });
  const files = commit ? { tree: root, head: commit, files: [] } : onDisk(root);
  const [own, dirty] = [new Map(files.files), new Map(onDisk(root).files)];
  const committed = committedFiles(root, files.head, context);
  const between = memo((head: string) => filesBetween(root, head, files.head ?? "", env));
  const read = fileReader(files.head?.length ?? 0);

  const contentOf = (name: string): Content => own.get(name) ?? committed.get(name) ?? ABSENT;
  function holds(name: string, content: Content): boolean {
    if (sameContent(contentOf(name), withoutMode(content))) return true;
    // Line endings and filters make a clean file's bytes differ from git's.
    return hasBytes(contentOf(name)) && !dirty.has(name) && onDisk(root).head === files.head &&
      sameContent(withoutMode(read(join(root, name)).content), withoutMode(content));
  }
  function differences(other: TreeFiles): Map<string, Content> | undefined {
    const moved = other.head === files.head ? new Map() : between(other.head ?? "");
    if (!moved || (other.head === undefined && other.tree !== root)) return undefined;
    const theirs = new Map(other.files);
    const found = new Map<string, Content>();
    for (const name of new Set<string>([...theirs.keys(), ...own.keys(), ...moved.keys()])) {
      const inCommit: Content = moved.get(name)?.before ?? committed.get(name) ?? ABSENT;
      const content = theirs.get(name) ?? inCommit;
      const file = { tree: root, origin: inCommit, current: contentOf(name) };
      const counts = !isByProduct(name, committed.has(name) || inCommit.kind !== "absent") &&
        needsRun(join(root, name), file, project.ignores);
      if (counts && !holds(name, content)) found.set(name, content);
    }
    for (const inner of other.inner ?? []) {
      const [name, tree] = [displayPath(inner.tree, other.tree), join(root, displayPath(inner.tree, other.tree))];
      if (!existsSync(tree) || project.isLinkedWorktree(tree)) continue;
      if (JSON.stringify(onDisk(tree)) !== JSON.stringify({ ...inner, tree })) found.set(name, ABSENT);
    }
    return found;
  }
  const began = Math.min(...sessions.map(({ startedAt }) => startedAt));
  const firstHead = files.head && sessions.length > 0 ? headBefore(root, began, context) : undefined;
  return { root, project, sessions, files, firstHead, contentOf, holds, differences };
}

/** Git dates a move to the second, and a commit of that same second is taken to have come later. */
function headBefore(root: string, time: number, { env }: Context): string | undefined {
  const moves = headMoves(root, env);
  return (moves.find(({ at, authored }) => at + (authored ? 1000 : 0) <= time) ?? moves.at(-1))?.to;
}

function committedFiles(root: string, head: string | undefined, { env }: Context): Map<string, Content> {
  const listed = head ? runGit(root, ["ls-tree", "-r", "-z", head], env)?.toString() : "";
  if (listed === undefined) throw new Error(`The files in ${root} cannot be judged: git could not list them.`);
  const entries = listed.matchAll(/(\d+) blob (\w+)\t([^\0]+)/g);
  return new Map(entries.map(([, mode, id, name]) => [name!, contentInGit(id!, mode)]));
}
