import type { Function as FunctionNode } from "unbash";
import { type Call, type Input, UNKNOWN, type Word } from "../model.ts";
import type { Reader } from "../reader.ts";

export type Jump = "exit" | "return" | "break" | "continue";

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
  /** A jump that was sure to be taken. Nothing runs until it lands. */
  left?: Jump;
  /** The jumps that may have been taken, each with the variables as they were then. */
  mayHaveJumped?: Partial<Record<Jump, ReadonlyMap<string, Word[]>>>;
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
  machine?: string;
  depth: number;
  /** Why the status of this node does not reach the end of the line. */
  masked: string | undefined;
  /** Why this node may not run at all. */
  conditional: string | undefined;
  /** In a condition, where a failure does not trigger `set -e`. */
  tested: boolean;
  /** The shell has no PIPESTATUS. */
  notBash?: boolean;
  /** In a function: the values that its `local` variables hide. */
  hidden?: Map<string, Word[] | undefined>;
  inLoop?: boolean;
  stdin: Input | undefined;
  steps: { left: number };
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

export function doubtVariables({ variables }: Shell, names: Iterable<string>): void {
  for (const name of names) {
    const words = variables.get(name);
    if (words?.some(({ guess }) => !guess)) variables.set(name, words.map((word) => ({ ...word, guess: true })));
  }
}

export function passUnreadCode(shell: Shell): void {
  shell.hasUnread = true;
  doubtVariables(shell, [...shell.variables.keys()]);
}

/** The code that has just been walked may not have run, and so neither may the jump that ended it. */
export function doubtJump(shell: Shell): void {
  const { left, mayHaveJumped, variables } = shell;
  if (left && left !== "exit") shell.mayHaveJumped = { [left]: new Map(variables), ...mayHaveJumped };
  shell.left = undefined;
}

/** Walks code at whose end `jump` lands. */
export function landing(jump: Jump, { shell }: Scope, walk: () => void): void {
  const { [jump]: outer, ...others } = shell.mayHaveJumped ?? {};
  const { positionals } = shell;
  shell.mayHaveJumped = others;
  walk();
  const { [jump]: then, ...still } = shell.mayHaveJumped;
  shell.mayHaveJumped = { ...still, ...outer && { [jump]: outer } };
  if (shell.left === jump) shell.left = undefined;
  if (!then) return;
  doubtChanges(shell, then);
  doubtJump(shell);
  if (shell.positionals !== positionals) doubtPositionals(shell);
}

/** The arguments have moved in a way that we did not follow. */
export function doubtPositionals(shell: Shell): void {
  shell.positionals &&= shell.positionals.map((word) => ({ ...word, guess: true }));
}

/** Walks code that may or may not run. A variable or folder that it changes could be either afterwards. */
export function eitherWay(scope: Scope, walk: () => void): void {
  const { shell } = scope;
  if (shell.left) return;
  const { cwd, positionals } = shell;
  const before = new Map(shell.variables);
  walk();
  doubtJump(shell);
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
