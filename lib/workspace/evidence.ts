import { displayPath } from "../base/within.ts";
import type { Snapshot } from "./tree.ts";

/** What we have witnessed of a session's work. It can be large, so it is stored apart from the session. */
export interface Evidence {
  /** When the trees were last looked at. */
  lookedAt?: number;
  /** The last look that found a tree on another commit. */
  headMovedAt?: number;
  trees: Record<string, Snapshot>;
  /** The files that the session has changed, by absolute path. */
  files: Record<string, OwnFile>;
  /** The latest finished test runs, oldest first. */
  runs: Run[];
}

/** Each content is an object id, or empty for no file. */
export interface OwnFile {
  tree: string;
  /** Before the session first changed it. */
  origin: string;
  /** As the session last left it. */
  authored: string;
  /** At the last look. It differs from `authored` when something else has changed the file since. */
  current: string;
  /** That something was a pull or checkout. */
  brought?: boolean;
  /** When the user last spoke. */
  atPrompt: string;
  /** At the last stop that was judged. */
  handedBack: string;
  changedAt: number;
  changedBy: string;
}

/** `hidden`: the line's status was not the runner's. `empty`: it found no tests. */
export type RunOutcome = "passed" | "failed" | "hidden" | "empty" | "interrupted" | "unknown";

export interface Run {
  /** With secrets masked. */
  command: string;
  turn: number;
  at: number;
  outcome: RunOutcome;
  exitCode?: number;
  /** It was filtered to some of the tests. */
  partial: boolean;
  /** The packages that it ran in; none when that is unknown. */
  packages: string[];
  /** The content of the session's files that it ran on. A file that is not here was at its origin. */
  covers: Record<string, string>;
}

export function noEvidence(): Evidence {
  return { trees: {}, files: {}, runs: [] };
}

/** The paths of the session's files whose content is no longer what it was at `moment`. */
export function changedSince({ files }: Evidence, moment: "origin" | "atPrompt" | "handedBack"): string[] {
  return Object.keys(files).filter((path) => files[path]!.authored !== files[path]![moment]).sort();
}

/** The session's files that are edited and not yet committed. */
export function heldFiles(evidence: Evidence): string[] {
  const uncommitted = new Map(
    Object.entries(evidence.trees).filter(([, { head }]) => head !== undefined)
      .map(([tree, { files }]) => [tree, new Set(files.map(([name]) => name))]),
  );
  return changedSince(evidence, "origin").filter((path) => {
    const { tree } = evidence.files[path]!;
    return uncommitted.get(tree)?.has(displayPath(path, tree));
  });
}
