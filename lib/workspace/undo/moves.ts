// Finds the files that belong to one move, so that an undo takes back all of it or none.
import { basename } from "node:path";
import { type Content, hasBytes } from "../../model/content.ts";
import type { Change } from "../../model/workspace.ts";
import { type SavedBytes, textLines } from "../saved_bytes.ts";

/** A line that more files than this share tells nothing about any of them. */
const MAX_SHARERS = 20;

export interface Moves {
  /** For each path that is part of a move, a name that all paths of that move share. */
  moveOf: Map<string, string>;
  /** The changes that brought a file from a place that is known. */
  traced: Set<Change>;
}

export function findMoves(changes: readonly Change[], bytesOf: SavedBytes): Moves {
  const sources = new Map<Change, Change>();
  const taken = new Set<Change>();
  const pair = (target: Change, source: Change | undefined): void => {
    if (source) (sources.set(target, source), taken.add(source));
  };
  const olds = changes.filter(({ before }) => before.kind !== "absent");
  const news = changes.filter(({ after }) => after.kind !== "absent");
  const unpaired = (): Change[] => news.filter((one) => !sources.has(one));

  const byPath = Map.groupBy(olds, ({ path }) => path);
  for (const target of news) {
    if (target.movedFrom) pair(target, byPath.get(target.movedFrom)?.findLast(({ scan }) => scan <= target.scan));
  }
  // The same name goes first, so that equal files in a renamed folder each find their own.
  for (const nameOf of [basename, () => ""]) {
    const byContent = Map.groupBy(olds, ({ path, before }) => `${identityOf(before)}/${nameOf(path)}`);
    for (const target of unpaired()) {
      const identity = identityOf(target.after);
      if (!identity) continue;
      const fits = (one: Change): boolean =>
        !taken.has(one) && one.path !== target.path && (one.after.kind === "absent" || target.arrived === true);
      pair(target, byContent.get(`${identity}/${nameOf(target.path)}`)?.find(fits));
    }
  }
  const gone = olds.filter((one) => one.after.kind === "absent" && !taken.has(one));
  const added = unpaired().filter(({ before }) => before.kind === "absent");
  if (gone.length > 0 && added.length > 0) {
    const mostLike = similarityIndex(gone, bytesOf);
    for (const target of added) pair(target, mostLike(target));
  }
  return { moveOf: joined([...sources].map(([to, from]) => [to.path, from.path])), traced: new Set(sources.keys()) };
}

/** A move keeps the size and time that stand in for the bytes of a file that was not read. */
function identityOf(content: Content): string {
  return hasBytes(content) ? content.id : content.kind === "unread" ? content.stamp : "";
}

/** Gives the deleted file that shares at least half of its lines with a new one, and the other way round. */
function similarityIndex(gone: Change[], bytesOf: SavedBytes): (added: Change) => Change | undefined {
  const linesOf = new Map(gone.map((one) => [one, new Set(textLines(bytesOf(one, one.before)))]));
  const holders = Map.groupBy(
    [...linesOf].flatMap(([one, lines]) => Array.from(lines, (line) => ({ one, line }))),
    ({ line }) => line,
  );
  return (added) => {
    const lines = new Set(textLines(bytesOf(added, added.after)));
    const candidates = [...lines].map((line) => holders.get(line) ?? []).filter(({ length }) => length <= MAX_SHARERS);
    let [best, bestShare] = [undefined as Change | undefined, 0.5];
    for (const one of new Set(candidates.flat().map(({ one }) => one))) {
      const old = linesOf.get(one)!;
      const share = old.intersection(lines).size / Math.max(old.size, lines.size);
      if (share >= bestShare && one.path !== added.path) [best, bestShare] = [one, share];
    }
    return best;
  };
}

/** Pairs that share a path, as in a chain or a swap, are one move. */
function joined(pairs: [string, string][]): Map<string, string> {
  const groups = new Map<string, string[]>();
  for (const pair of pairs) {
    const [small, large] = pair.map((path) => groups.get(path) ?? groups.set(path, [path]).get(path)!)
      .sort((a, b) => a.length - b.length) as [string[], string[]];
    if (small === large) continue;
    for (const path of small) (large.push(path), groups.set(path, large));
  }
  return new Map(Array.from(groups, ([path, group]) => [path, group[0]!]));
}
