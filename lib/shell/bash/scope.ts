import type { Function as FunctionNode } from "unbash";
import { type Call, type Input, UNKNOWN, type Word } from "../model.ts";
import type { Reader } from "../reader.ts";

/** The state of one shell process. A subshell works on a copy. */
export interface Shell {
  cwd: string | undefined;
  previousDirs: (string | undefined)[];
  /** An array has several words; anything else has one. */
  variables: Map<string, Word[]>;
  exported: Readonly<Record<string, string>>;
  functions: Map<string, { node: FunctionNode; source: string }>;
  positionals: Word[] | undefined;
  errexit: boolean;
  pipefail: boolean;
  /** Why this process's status does not reach the end of the line. */
  masked: string | undefined;
  /** An `exit` that may succeed has been passed, so what follows may never run. */
  mayHaveLeft: boolean;
  /** Why a trap keeps the status of what follows from being the shell's. */
  trapped?: string;
  /** An `exit` in a branch that is known to run has ended it. */
  hasLeft?: boolean;
  /** Code that we could not read may have set any variable. */
  hasUnread?: boolean;
}

/** Where in the syntax tree the walk stands. */
export interface Scope {
  shell: Shell;
  reader: Reader;
  /** The text that node positions refer to. */
  source: string;
  place: Call["place"];
  depth: number;
  /** Why the status of this node does not reach the end of the line. */
  masked: string | undefined;
  /** Why this node may not run at all. */
  conditional: string | undefined;
  /** In a condition, where a failure does not trigger `set -e`. */
  tested: boolean;
  /** The shell has no PIPESTATUS. */
  notBash?: boolean;
  /** In a loop that is walked once for all its rounds. */
  repeats?: boolean;
  stdin: Input | undefined;
  steps: { taken: number };
  traps: { handler: string; scope: Scope }[];
  /** Every call so far, of any shell in this text. */
  calls: Call[];
}

export function inSubshell(scope: Scope): Scope {
  const { shell } = scope;
  const copy: Shell = {
    ...shell,
    previousDirs: [...shell.previousDirs],
    variables: new Map(shell.variables),
    functions: new Map(shell.functions),
    masked: scope.masked,
  };
  return { ...scope, shell: copy, depth: scope.depth + 1 };
}

/** What was assigned since `before` may not have been. */
export function doubtChanges({ variables }: Shell, before: ReadonlyMap<string, Word[]>): void {
  for (const [name, words] of variables) {
    if (words !== before.get(name)) variables.set(name, words.map((word) => ({ ...word, guess: true })));
  }
}

/** The arguments have moved in a way that we did not follow. */
export function doubtPositionals(shell: Shell): void {
  shell.positionals &&= shell.positionals.map((word) => ({ ...word, guess: true }));
}

/** Walks code that may or may not run. A variable or folder that it changes could be either afterwards. */
export function eitherWay(scope: Scope, walk: () => void): void {
  const { shell } = scope;
  const { cwd, positionals, hasLeft } = shell;
  const before = new Map(shell.variables);
  walk();
  shell.hasLeft = hasLeft;
  if (shell.positionals !== positionals) doubtPositionals(shell);
  doubtChanges(shell, before);
  if (shell.cwd !== cwd) shell.cwd = undefined;
  for (const [name, words] of before) {
    const after = shell.variables.get(name);
    if (after !== words && after?.map((word) => word.text).join() !== words.map((word) => word.text).join()) {
      shell.variables.set(name, [{ text: UNKNOWN }]);
    }
  }
}
