// Says which files would be lost, and how to keep them without touching anyone else's.
import { oneLine } from "../../base/printable.ts";
import { displayPath } from "../../base/within.ts";
import { count, someOf } from "../../base/wording.ts";
import { quoteWord } from "../../shell/quote.ts";
import type { Peer } from "../../workspace/peers.ts";
import type { AtRiskFile } from "./at_risk.ts";
import type { GuardEnv } from "./guard_env.ts";
import type { Harm } from "./rule.ts";

const MAX_NAMED = 8;

const NOUNS: Record<AtRiskFile["kind"], (n: number) => string> = {
  history: () => "the repository's history",
  changed: (n) => `${count(n, "file")} with uncommitted changes`,
  untracked: (n) => count(n, "untracked file"),
  ignored: (n) => `${count(n, "ignored file")} that cannot be rebuilt`,
  unversioned: (n) => `${count(n, "file")} that git has no copy of`,
};

export function harmOfLosing(files: readonly AtRiskFile[], guardEnv: GuardEnv): Harm {
  const loss = describeAtRisk(files, guardEnv);
  const peers = new Set(files.flatMap((file) => holderOf(file, guardEnv)?.name ?? []));
  if (peers.size > 0) {
    return {
      loss: `${loss}, with the work of another agent (${[...peers].join("; ")})`,
      instead: "leave its files alone, and name only those that you changed yourself",
    };
  }
  const canStash = files.every(({ kind, tree }) => (kind === "changed" || kind === "untracked") && !tree);
  if (!canStash) return { loss, instead: "leave them out, or move them aside" };
  // A stash with no paths would take other agents' files too.
  return {
    loss,
    instead: `keep them first with \`git stash push -u -- ${pathList(files, guardEnv)}\`, or leave them out`,
  };
}

/** The other live agent whose uncommitted work is in this file. */
export function holderOf({ path, base, kind }: AtRiskFile, guardEnv: GuardEnv): Peer | undefined {
  const top = kind === "changed" || kind === "untracked" ? guardEnv.gitTopLevel(path) : undefined;
  return top ? guardEnv.peersIn(top).find((peer) => peer.holds(path, base)) : undefined;
}

/** For a command that is run from the project's root. */
export function pathList(files: readonly AtRiskFile[], { root }: GuardEnv): string {
  const names = files.map(({ path }) => displayPath(path, root));
  const isPlain = names.length > 0 && names.length <= MAX_NAMED && names.every((name) => oneLine(name, 120) === name);
  return isPlain ? names.map(quoteWord).join(" ") : "PATH…";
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
