// What a work tree's files held at one moment, so that a test run can be matched to files by their content.
import { displayPath, isWithin } from "../base/within.ts";
import { type Content, hasBytes, NOT_SEEN } from "../model/content.ts";
import type { OpenRun } from "../model/run.ts";
import type { Session } from "../model/session.ts";
import type { TreeFiles } from "../model/tree_files.ts";
import type { Change, Snapshot } from "../model/workspace.ts";
import { loadSnapshot } from "../store/files.ts";
import type { Store } from "../store/store.ts";
import { isByProduct } from "./by_products.ts";

/** A run beside more uncommitted files than this is matched to none. */
const MAX_FILES = 2000;

export function treeFilesOf(tree: string, head: string | undefined, snapshot: Snapshot): TreeFiles {
  const all = [...snapshot].filter(([name, { ignored, program, base }]) =>
    !ignored && !isByProduct(name, true) && !(program && base.kind === "absent")
  );
  const kept = all.length <= MAX_FILES
    ? all
    : all.filter(([name, { base }]) => !isByProduct(name, base.kind !== "absent"));
  return { tree, head, files: kept.map(([name, { content }]) => [name, withoutMode(content)]) };
}

/** Git keeps no permission but the executable bit. */
export function withoutMode(content: Content): Content {
  return hasBytes(content) ? { ...content, mode: undefined } : content;
}

/** The files that a run saw, from the scan that has just taken its result. Undefined when that scan could not tell. */
export function filesOfRun(
  store: Store,
  { key, root, workspace: { trees } }: Session,
  run: OpenRun,
  changes: readonly Change[],
): TreeFiles | undefined {
  const unseen = changes.filter((change) => mayHaveMissed(run, change));
  const read = (tree: string): TreeFiles => {
    const { head, files } = treeFilesOf(tree, trees[tree]!.head, loadSnapshot(store, key, tree));
    const missed = unseen.filter((one) => one.tree === tree).map(({ path }) => [displayPath(path, tree), NOT_SEEN]);
    return { tree, head, files: [...new Map([...files, ...missed as [string, Content][]])] };
  };
  const [tree] = Object.keys(trees).filter((one) => isWithin(run.dirs[0] ?? root, one))
    .sort((a, b) => b.length - a.length);
  if (!tree || (trees[tree]!.comparedAt ?? 0) < run.startedAt) return undefined;
  const found = read(tree);
  const inner = Object.keys(trees).filter((one) => one !== tree && isWithin(one, tree)).map(read);
  return found.files.length <= MAX_FILES ? { ...found, inner } : undefined;
}

/** A runner's own new output is no edit, and an earlier step of the run's line came before the tests. */
function mayHaveMissed(run: OpenRun, { scan, at, ignored, owner, call, before }: Change): boolean {
  if (scan <= run.scan || at <= run.startedAt + 1 || ignored) return false;
  if (owner === "runner") return before.kind !== "absent";
  return owner === "own" && call === run.callId ? run.writesAfter : true;
}
