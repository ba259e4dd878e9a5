import { basename, dirname, join } from "node:path";
import type { StatusEntry } from "../git/status.ts";
import { displayPath, isWithin } from "../system/within.ts";
import { oneLine } from "../text/printable.ts";
import { count, someOf } from "../text/wording.ts";
import type { Ground } from "./ground.ts";
import { isCodeInDisguise, isDisposable, isIrreplaceable } from "./worth.ts";

const MAX_LISTED = 2000;
const IGNORED_DEPTH = 2;

/** A file that could not be had again. */
export interface Stake {
  path: string;
  /** `history` is a file inside `.git`. `unversioned`: there is no git to ask. */
  kind: "changed" | "untracked" | "ignored" | "history" | "unversioned";
  /** Git's two letters. */
  code: string;
  base: string;
}

const NOUNS: Record<Stake["kind"], (n: number) => string> = {
  history: () => "the repository's history",
  changed: (n) => `${count(n, "file")} with uncommitted changes`,
  untracked: (n) => count(n, "untracked file"),
  ignored: (n) => `${count(n, "ignored file")} that cannot be rebuilt`,
  unversioned: (n) => `${count(n, "file")} that git has no copy of`,
};

/** What is at stake at or under the real path `path`. */
export function stakesUnder(path: string, ground: Ground): Stake[] {
  if (!ground.kind(path)) return [];
  const top = ground.gitTopLevel(path);
  const inner = displayPath(path, top ?? ground.root);
  if (/(?:^|\/)\.git(?:\/|$)/.test(inner)) {
    return /\.lock$|\.git\/(?:hooks|info)\/|_(?:MSG|EDITMSG)$/.test(inner) ? [] : [stake(path, "history")];
  }
  // A repo inside build output, as a fetched dependency is, goes with it.
  if (top && top !== ground.root && isWithin(top, ground.root) && isDisposable(`${displayPath(top, ground.root)}/`)) {
    return [];
  }
  const known = top && stakesInRepo(top, top, [`:(literal)${inner}`], ground);
  if (!known) return unversioned(path, top ?? ground.root, ground);
  if (path !== top || ground.kind(join(top, ".git")) !== "folder") return known;
  return [...["HEAD", "index"].map((name) => stake(join(top, ".git", name), "history")), ...known];
}

/** What is at stake under git `pathspecs`. Undefined when git cannot tell. */
export function stakesInRepo(
  top: string,
  cwd: string,
  pathspecs: readonly string[],
  ground: Ground,
): Stake[] | undefined {
  return ground.status(top, cwd, pathspecs)?.flatMap((entry) => stakesOf(entry, top, ground));
}

/** "3 files with uncommitted changes: a, b, c; 1 untracked file: d". */
export function describeStakes(stakes: readonly Stake[], ground: Ground): string {
  return Object.entries(NOUNS).flatMap(([kind, noun]) => {
    const names = stakes.filter((one) => one.kind === kind).map(({ path }) =>
      oneLine(displayPath(path, ground.root), 80)
    );
    if (names.length === 0) return [];
    return kind === "history" ? noun(1) : `${noun(names.length)}: ${someOf(names)}`;
  }).join("; ");
}

function stake(path: string, kind: Stake["kind"], code = "", base = ""): Stake {
  return { path, kind, code, base };
}

function stakesOf({ path: name, code, base }: StatusEntry, top: string, ground: Ground): Stake[] {
  const path = join(top, name.replace(/\/$/, ""));
  if (code === "!!") {
    return irreplaceableIn(name, top, ground, IGNORED_DEPTH).map((file) => stake(file, "ignored", code));
  }
  if (code === "??") {
    const rebuilt = (isDisposable(name) && !isCodeInDisguise(name)) || ground.isCompiledProgram(path);
    return rebuilt ? [] : [stake(path, "untracked", code)];
  }
  // A deleted file has nothing left to lose, and a lockfile is written again by its tool.
  return code === ".D" || code === "D." || isDisposable(basename(name)) ? [] : [stake(path, "changed", code, base)];
}

function irreplaceableIn(name: string, top: string, ground: Ground, depth: number): string[] {
  if (isIrreplaceable(name)) return [join(top, name.replace(/\/$/, ""))];
  if (!name.endsWith("/") || depth === 0 || isDisposable(name) || name.endsWith("vendor/")) return [];
  return ground.list(join(top, name)).slice(0, 100).flatMap((inner) =>
    irreplaceableIn(name + inner, top, ground, depth - 1)
  );
}

function unversioned(path: string, root: string, ground: Ground): Stake[] {
  const found: Stake[] = [];
  const queue = [ground.kind(path) === "folder" ? `${path}/` : path];
  for (const next of queue) {
    const real = join(dirname(next), basename(next));
    if (real !== root && isDisposable(displayPath(real, isWithin(real, root) ? root : dirname(path)))) continue;
    if (!next.endsWith("/")) found.push(stake(real, "unversioned"));
    else if (queue.length < MAX_LISTED) queue.push(...ground.list(real).map((name) => `${real}/${name}`));
  }
  return found;
}
