// One model of a command line, in any dialect: the flat list of the programs that it would run.

import type { Dialect } from "../model/event.ts";

export type { Dialect };

/** Stands in a word's text for a piece that only running the command would tell. */
export const UNKNOWN = "\ue000";
/** Stands for a variable that nothing has set. The shell would put nothing there. */
export const UNSET = "\ue001";

/** The `masked` of a call whose status is intact whenever the line gets that far. */
export const LEAVES_EARLY = "an earlier exit can end the line first";

/** The same, for a call in a branch. */
export const MAY_NOT_RUN = "it may never run, and the line would still succeed";

/** How the `masked` of a call begins when only a pipe loses its status. */
export const PIPED = "the pipe gives the status of";

/** One argument, after quotes are removed and what can be expanded is. */
export interface Word {
  text: string;
  /** The shell would match it against file names. */
  glob?: boolean;
  /** The call whose output fills the unknown piece: a substitution, or what `xargs` or `read` is fed. */
  from?: Call;
  /** The text is only a likely value, or stands for one of its kind. No branch is decided by it. */
  guess?: boolean;
}

export interface Redirect {
  target: Word;
  append: boolean;
  /** It takes only the errors. */
  ofErrors?: boolean;
}

export interface Input {
  /** A heredoc, a here-string, or what a plain `echo` pipes in. */
  text?: string;
  /** The call that is piped in. */
  from?: Call;
  file?: Word;
}

export interface Call {
  /** Lower case, with no folder and no `.exe`. Empty for a bare redirection. */
  program: string;
  /** The program as it was written. */
  path: string;
  args: Word[];
  /** Undefined after a `cd` to a folder that we cannot know. */
  cwd: string | undefined;
  /** The variables that the line itself sets for this call. */
  env: Readonly<Record<string, string>>;
  /** Files that its output is sent to. */
  redirects: Redirect[];
  /** A substitution takes its output. */
  captured?: boolean;
  stdin?: Input;
  /** Its paths are on this machine, behind `ssh` or the like, or in a container. */
  place: "local" | "remote" | "container";
  /** Tells one such machine or container from another, where the line names it. */
  machine?: string;
  /** It starts a later call in the list, as `sudo` and `bash -c` do, and does nothing else. */
  wraps?: boolean;
  /** The text of the command that it comes from. */
  source: string;
  dialect: Dialect;
  /** Why status 0 of the whole line does not show that this call ran and succeeded. Undefined when it does. */
  masked?: string;
}

export interface Script {
  /** In the order in which they would run. */
  calls: Call[];
  /** Why the list may be incomplete: a syntax error, or a limit. */
  problem?: string;
  /** The text of a script that a call names. Undefined for one that is too large to hold. */
  text?: string;
  /** The file that holds that text. */
  file?: string;
  /** It is a script that counts failures, and fails at its end if there were any. */
  tallies?: boolean;
}

/** What parsing may learn of the machine. */
export interface ShellEnv {
  home: string;
  variable(name: string): string | undefined;
  exists(path: string): boolean;
  /** The text of a regular file. Undefined for anything else, and past a limit on size. */
  read(path: string, maxBytes?: number): string | undefined;
  /** The regular files and the folders in `dir`, up to a limit. A folder's name ends in `/`. */
  list(dir: string): string[];
  gitTopLevel(dir: string): string | undefined;
}

export const LIMITS = {
  /** Of a command, without the plain text in its heredocs. */
  characters: 256 * 1024,
  fileCharacters: 512 * 1024,
  /** A script file may have this many times the calls and the words. */
  fileFactor: 10,
  /** Of shells within shells, substitutions, functions and wrappers. */
  depth: 16,
  calls: 2000,
  /** The arguments and redirections of all calls together. */
  words: 10_000,
} as const;

export function isKnown(text: string): boolean {
  return !text.includes(UNKNOWN) && !text.includes(UNSET);
}

/** Whether a branch may be decided by this word. */
export function isCertain({ text, guess, glob }: Word): boolean {
  return !guess && !glob && isKnown(text);
}

/** A word's text for people. */
export function shown(text: string): string {
  return text.replaceAll(UNKNOWN, "…").replaceAll(UNSET, "<unset>");
}

export function programName(path: string): string {
  return path.slice(Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1).toLowerCase()
    .replace(/\.(?:exe|cmd|bat|com)$/, "");
}

export function texts(words: readonly Word[]): string[] {
  return words.map((word) => word.text);
}
