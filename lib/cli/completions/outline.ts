import type { Command } from "../command.ts";

/** What can be typed at one place: one of some words, a path, or text that we cannot guess. */
export type Input = readonly string[] | "file" | "folder" | "text";

export interface FlagOutline {
  name: string;
  help: string;
  /** Absent for a switch. */
  value?: Input;
  multiple: boolean;
}

/** A command, as much of it as a shell needs. */
export interface Outline {
  name: string;
  summary: string;
  flags: FlagOutline[];
  /** The words that its first operand can be. */
  words: string[];
  takesFile: boolean;
}

const PATHS: Record<string, Input> = { FILE: "file", DIR: "folder" };

export function outline(name: string, summary: string, { flags, operands = "" }: Command): Outline {
  const all: Command["flags"] = { ...flags, help: { help: "Show flags and examples" } };
  return {
    name,
    summary,
    flags: Object.entries(all).map(([flag, { help, value, choices, multiple = false }]) => ({
      name: flag,
      help,
      value: value === undefined ? undefined : choices ?? PATHS[value] ?? "text",
      multiple,
    })),
    // In help, a word in lower case is typed as it stands and one in capitals is a placeholder.
    words: operands.match(/\b[a-z][a-z-]*/g) ?? [],
    takesFile: /\bFILE\b/.test(operands),
  };
}
