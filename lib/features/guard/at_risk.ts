import { basename, dirname, join } from "node:path";
import type { StatusEntry } from "../../git/status.ts";
import { displayPath, isWithin } from "../../base/within.ts";
import { oneLine } from "../../base/printable.ts";
import { count, someOf } from "../../base/wording.ts";
import type { GuardEnv } from "./guard_env.ts";
import { isCodeInDisguise, isDisposable, isIrreplaceable } from "./recoverability.ts";

const MAX_LISTED = 2000;
const IGNORED_DEPTH = 2;

/** A file that could not be had again. */
export interface AtRiskFile {
  path: string;
  /** `history` is a file inside `.git`. `unversioned`: there is no git to ask. */
  kind: "changed" | "untracked" | "ignored" | "history" | "unversioned";
  /** Git's two letters. */
  code: string;
  base: string;
}

const NOUNS: Record<AtRiskFile["kind"], (n: number) => string> = {
  history: () => "the repository's history",
  changed: (n) => `${count(n, "file")} with uncommitted changes`,
  untracked: (n) => count(n, "untracked file"),
  ignored: (n) => `${count(n, "ignored file")} that cannot be rebuilt`,
  unversioned: (n) => `${count(n, "file")} that git has no copy of`,
};

/** What could be lost at or under the real path `path`. */
export function atRiskUnder(path: string, guardEnv: GuardEnv): AtRiskFile[] {
  if (!guardEnv.kind(path)) return [];
  const top = guardEnv.gitTopLevel(path);
  const inner = displayPath(path, top ?? guardEnv.root);
  if (/(?:^|\/)\.git(?:\/|$)/.test(inner)) {
    return /\.lock$|\.git\/(?:hooks|info)\/|_(?:MSG|EDITMSG)$/.test(inner) ? [] : [atRiskFile(path, "history")];
  }
  // A repo inside build output, as a fetched dependency is, goes with it.
  if (
    top && top !== guardEnv.root && isWithin(top, guardEnv.root) && isDisposable(`${displayPath(top, guardEnv.root)}/`)
  ) {
    return [];
  }
  const known = top && atRiskInRepo(top, top, [`:(literal)${inner}`], guardEnv);
  if (!known) return unversioned(path, top ?? guardEnv.root, guardEnv);
  if (path !== top || guardEnv.kind(join(top, ".git")) !== "folder") return known;
  return [...["HEAD", "index"].map((name) => atRiskFile(join(top, ".git", name), "history")), ...known];
}

/** What could be lost under git `pathspecs`. Undefined when git cannot tell. */
export function atRiskInRepo(
  top: string,
  cwd: string,
  pathspecs: readonly string[],
  guardEnv: GuardEnv,
): AtRiskFile[] | undefined {
  return guardEnv.status(top, cwd, pathspecs)?.flatMap((entry) => atRiskOf(entry, top, guardEnv));
}

/** "3 files with uncommitted changes: a, b, c; 1 untracked file: d". */
export function describeAtRisk(files: readonly AtRiskFile[], guardEnv: GuardEnv): string {
  return Object.entries(NOUNS).flatMap(([kind, noun]) => {
    const names = files.filter((one) => one.kind === kind).map(({ path }) =>
      oneLine(displayPath(path, guardEnv.root), 80)
    );
    if (names.length === 0) return [];
    return kind === "history" ? noun(1) : `${noun(names.length)}: ${someOf(names)}`;
  }).join("; ");
}

function atRiskFile(path: string, kind: AtRiskFile["kind"], code = "", base = ""): AtRiskFile {
  return { path, kind, code, base };
}

function atRiskOf({ path: name, code, base }: StatusEntry, top: string, guardEnv: GuardEnv): AtRiskFile[] {
  const path = join(top, name.replace(/\/$/, ""));
  if (code === "!!") {
    return irreplaceableIn(name, top, guardEnv, IGNORED_DEPTH).map((file) => atRiskFile(file, "ignored", code));
  }
  if (code === "??") {
    const rebuilt = (isDisposable(name) && !isCodeInDisguise(name)) || guardEnv.isCompiledProgram(path);
    return rebuilt ? [] : [atRiskFile(path, "untracked", code)];
  }
  // A deleted file has nothing left to lose, and a lockfile is written again by its tool.
  return code === ".D" || code === "D." || isDisposable(basename(name))
    ? []
    : [atRiskFile(path, "changed", code, base)];
}

function irreplaceableIn(name: string, top: string, guardEnv: GuardEnv, depth: number): string[] {
  if (isIrreplaceable(name)) return [join(top, name.replace(/\/$/, ""))];
  if (!name.endsWith("/") || depth === 0 || isDisposable(name) || name.endsWith("vendor/")) return [];
  return guardEnv.list(join(top, name)).slice(0, 100).flatMap((inner) =>
    irreplaceableIn(name + inner, top, guardEnv, depth - 1)
  );
}

function unversioned(path: string, root: string, guardEnv: GuardEnv): AtRiskFile[] {
  const found: AtRiskFile[] = [];
  const queue = [guardEnv.kind(path) === "folder" ? `${path}/` : path];
  for (const next of queue) {
    const real = join(dirname(next), basename(next));
    if (real !== root && isDisposable(displayPath(real, isWithin(real, root) ? root : dirname(path)))) continue;
    if (!next.endsWith("/")) found.push(atRiskFile(real, "unversioned"));
    else if (queue.length < MAX_LISTED) queue.push(...guardEnv.list(real).map((name) => `${real}/${name}`));
  }
  return found;
}
