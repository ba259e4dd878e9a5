// Which turns made some commits. It goes by what the files hold, which a reword, a rebase or a squash leaves alone.
import { displayPath } from "../../base/within.ts";
import type { RangeCommit } from "../../git/range.ts";
import { type Content, hasBytes } from "../../model/content.ts";
import type { Work } from "./work.ts";

/** For each commit, the turns that it came from, the one with most of its files first. `all` is oldest first. */
export function authorsOf(
  commits: readonly RangeCommit[],
  all: readonly Work[],
  atBase: (name: string) => Content | undefined,
): Work[][] {
  const changes = all.flatMap((work) => work.changes.map((change) => ({ work, change })))
    .sort((a, b) => b.change.at - a.change.at);
  const byName = Map.groupBy(changes, ({ change }) => displayPath(change.path, change.tree));
  const last = new Map<string, Content>();
  return commits.map(({ id, files }) => {
    const found = files.flatMap(([name, content]) => {
      const start = last.get(name) ?? atBase(name);
      const authors = new Set<Work>();
      last.set(name, content);
      // Walks back from the commit's version, one change at a time, to the version before the commit.
      let wanted = content;
      for (const { work, change } of byName.get(name) ?? []) {
        if (start && isSame(wanted, start)) break;
        if (!isSame(change.after, wanted) || change.owner !== "own") continue;
        authors.add(work);
        wanted = change.before;
      }
      return [...authors];
    });
    const ranked = [...Map.groupBy(found, (work) => work)].sort(([, a], [, b]) => b.length - a.length);
    const committers = all.filter((work) => work.commits.some((one) => one.id === id));
    return [...new Set([...ranked.map(([work]) => work), ...committers])];
  });
}

/** These turns, and those of their sessions from the first of them until the session went on to other files. */
export function withTurnsAround(authors: ReadonlySet<Work>, all: readonly Work[]): Work[] {
  return [...Map.groupBy(all, ({ session }) => session).values()].flatMap((turns) => {
    const [first, last] = [turns.findIndex((one) => authors.has(one)), turns.findLastIndex((one) => authors.has(one))];
    const end = turns.findIndex(({ own }, at) => at > last && own.length > 0);
    return first < 0 ? [] : turns.slice(first, end < 0 ? undefined : end);
  });
}

function isSame(a: Content, b: Content): boolean {
  return hasBytes(a) && hasBytes(b) ? a.id === b.id || a.gitId === b.id || a.id === b.gitId : a.kind === b.kind;
}
