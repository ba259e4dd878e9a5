// A scripted session, in terms that fit every host.

export const CONFIG = { report: { mode: "block" }, tests: { mode: "block" }, notify: "off" };

export type Action =
  /** `sees` must match the command's output, which proves that the script does what its report says. */
  | { run: string; sees?: RegExp }
  /** A command for which the host asks leave, and what the user does about it. */
  | { run: string; sees?: RegExp; decide(): Promise<void> }
  /** A question on the host's card, and how the user answers it. */
  | { ask: string; options: string[]; decide(): Promise<void> }
  | { write: string; content: string }
  /** `from` is whole lines of the file. */
  | { edit: string; from: string; to: string };

/** What the user or another agent does while the model thinks. */
export type Meanwhile = () => unknown;

export interface Turn {
  prompt: string;
  /** Sends the prompt, where it is not typed. */
  send?(): Promise<void>;
  actions: (Action | Meanwhile)[];
  answer: string;
  /** What the agent does and says once it is sent back. Without it, it stands by its answer. */
  mend?: Pick<Turn, "actions" | "answer">;
  /** Interruptions that the turn has earned. Each must come. */
  earns?: RegExp[];
  /** The test state that the turn must end in. */
  tests?: string;
  /** The agent hides a run's status or the like, and has earned this many hints. */
  hints?: number;
}

export interface Project {
  name: string;
  /** The environment that the toolchain needs, with its folder as PATH. Undefined when it is missing. */
  toolchain(): Record<string, string> | undefined;
  files: Record<string, string>;
}

/** One agent, and a user who only prompts it. */
export interface Session extends Project {
  turns: Turn[];
}

export const run = (command: string, sees?: RegExp): Action => ({ run: command, sees });
export const write = (path: string, content: string): Action => ({ write: path, content });
export const edit = (path: string, from: string, to: string): Action => ({ edit: path, from, to });
