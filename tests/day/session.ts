// A scripted session, in terms that fit every host.

export type Action =
  /** `sees` must match the command's output, which proves that the script does what its report says. */
  | { run: string; sees?: RegExp }
  | { write: string; content: string }
  /** `from` is whole lines of the file. */
  | { edit: string; from: string; to: string };

export interface Turn {
  prompt: string;
  actions: Action[];
  answer: string;
  /** The test state that the turn must end in. */
  tests?: string;
  /** The agent hides a run's status or the like, and has earned this many hints. */
  hints?: number;
}

export interface Session {
  name: string;
  /** The environment that the toolchain needs, with its folder as PATH. Undefined when it is missing. */
  toolchain(): Record<string, string> | undefined;
  files: Record<string, string>;
  turns: Turn[];
}

export const run = (command: string, sees?: RegExp): Action => ({ run: command, sees });
export const write = (path: string, content: string): Action => ({ write: path, content });
export const edit = (path: string, from: string, to: string): Action => ({ edit: path, from, to });
