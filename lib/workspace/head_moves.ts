// How a work tree got from one commit to another: by commits of its own, or by pulls and checkouts.
import type { Env } from "../base/paths.ts";
import { filesBetween, headMoves, type Move } from "../git/history.ts";
import type { Content } from "../model/content.ts";

/** Each costs a run of git. */
const MAX_CHECKOUTS = 10;

/** What one pull, merge or change of branch did to a file. */
export interface Brought {
  before: Content;
  after: Content;
  at: number;
  isReset: boolean;
  /** The time of a commit that was made here just before. */
  committedAt?: number;
}

export interface HeadMoves {
  files: Map<string, { before: Content; after: Content }>;
  commits: Move[];
  /** By the file's name, oldest first. */
  brought: Map<string, Brought[]>;
}

/** The commit from before the work that was committed since `time`. */
export function headAt(tree: string, time: number, env: Env): string | undefined {
  const moves = headMoves(tree, env);
  return (moves.find((move) => !move.authored || move.at + 1000 <= time) ?? moves.at(-1))?.to;
}

/** Undefined when git cannot compare the two. */
export function movesBetween(tree: string, from: string, to: string, env: Env): HeadMoves | undefined {
  const files = filesBetween(tree, from, to, env);
  if (!files) return undefined;
  const moves = headMoves(tree, env);
  const start = moves.findIndex((move) => move.to === from);
  const recent = (start < 0 ? moves : moves.slice(0, start)).toReversed();

  const checkouts: { commit: Move | undefined; steps: Move[] }[] = [];
  for (const [index, move] of recent.entries()) {
    if (move.authored) continue;
    if (index === 0 || recent[index - 1]!.authored) checkouts.push({ commit: recent[index - 1], steps: [] });
    checkouts.at(-1)!.steps.push(move);
  }
  const brought = new Map<string, Brought[]>();
  for (const { commit, steps } of checkouts.slice(-MAX_CHECKOUTS)) {
    const [first, last] = [commit?.to ?? from, steps.at(-1)!.to];
    const move = { at: steps[0]!.at, isReset: steps.every(({ isReset }) => isReset), committedAt: commit?.at };
    for (const [name, file] of (first === from && last === to ? files : filesBetween(tree, first, last, env)) ?? []) {
      brought.set(name, [...brought.get(name) ?? [], { ...file, ...move }]);
    }
  }
  return { files, commits: recent.filter((move) => move.authored), brought };
}
