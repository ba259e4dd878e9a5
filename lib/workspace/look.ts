import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { belongsToProject } from "../git/worktrees.ts";
import type { StoredCall } from "../store/calls.ts";
import type { Env } from "../base/paths.ts";
import { gitTopLevel } from "../base/project_root.ts";
import { isWithin } from "../base/within.ts";
import { changeTime, fileReader } from "./content.ts";
import { type Evidence, heldFiles } from "./evidence.ts";
import { type Change, lookAtFiles, lookAtTree, type Snapshot } from "./tree.ts";

const MAX_TREES = 32;
/** No further tree is begun after this. */
const LOOK_BUDGET_MS = 8000;
const MAX_NAMED_FILES = 100;

export interface Look {
  trees: Record<string, Snapshot>;
  changes: Change[];
  headMoved: boolean;
}

/**
 * Looks at the project, its submodules, and each worktree or inner repo that the session's own `calls` worked in.
 * `since` is Infinity when only a starting point is wanted.
 */
export function lookAround(root: string, evidence: Evidence, calls: StoredCall[], since: number, env: Env): Look {
  const touched = calls.flatMap((call) => call.trees).filter((tree) => belongsToProject(tree, root));
  const trees = new Set([root, ...touched, ...Object.keys(evidence.trees)]);
  const look: Look = { trees: {}, changes: [], headMoved: false };
  const started = performance.now();
  let looked = 0;
  for (const tree of trees) {
    if (!existsSync(tree)) continue;
    if (++looked > MAX_TREES || performance.now() - started > LOOK_BUDGET_MS) break;
    // A submodule is looked at once there is a call that could have changed it.
    if (calls.length > 0) { for (const inner of submodulesOf(tree)) trees.add(inner); }
    const seen = lookAtTree(tree, evidence.trees[tree], since, env);
    if (seen) look.trees[tree] = seen.snapshot;
    look.headMoved ||= seen?.headMoved ?? false;
    look.changes = look.changes.concat(seen?.changes ?? editsWithin(tree, calls));
  }
  return look;
}

/**
 * The short way, for a session that has only used edit tools since the last look: those files, and the ones that it
 * holds. Undefined when a full look is needed.
 */
export function lookAtEdits(root: string, evidence: Evidence, calls: StoredCall[], env: Env): Look | undefined {
  const last = evidence.trees[root];
  const paths = [...new Set([...calls.flatMap((call) => call.paths), ...heldFiles(evidence)])];
  const simple = last?.head !== undefined && calls.every((call) => call.kind === "edit" && call.trees.length === 1) &&
    paths.length <= MAX_NAMED_FILES && paths.every((path) => gitTopLevel(dirname(path)) === root);
  const seen = last && simple ? lookAtFiles(root, last, paths, env) : undefined;
  return seen && { trees: { ...evidence.trees, [root]: seen.snapshot }, changes: seen.changes, headMoved: false };
}

function submodulesOf(tree: string): string[] {
  const file = join(tree, ".gitmodules");
  if (!existsSync(file)) return [];
  return Array.from(
    readFileSync(file, "utf8").matchAll(/^\s*path\s*=\s*"?(.+?)"?\s*$/gm),
    ([, path]) => join(tree, path!),
  )
    .filter((path) => isWithin(path, tree) && existsSync(join(path, ".git")));
}

/** In a tree that cannot be read, the edit tools are the only witness. */
function editsWithin(tree: string, calls: StoredCall[]): Change[] {
  const read = fileReader(40);
  const paths = new Set(calls.flatMap((call) => call.kind === "edit" ? call.paths : []));
  return [...paths].filter((path) => isWithin(path, tree))
    .map((path) => ({
      path,
      tree,
      before: "unknown",
      after: read(path).content,
      at: changeTime(path),
      brought: false,
    }));
}
