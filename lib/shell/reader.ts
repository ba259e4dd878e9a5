import type { Call, Dialect, Input, ShellEnv, Word } from "./model.ts";

/** The state in which a shell starts on a text. */
export interface Start {
  cwd: string | undefined;
  env: Readonly<Record<string, string>>;
  place: Call["place"];
  machine?: string;
  /** `$0`, `$1` and so on. */
  positionals?: Word[];
  stdin?: Input;
  /** Why this shell's own status does not reach the end of the line. */
  masked?: string;
  errexit?: boolean;
  pipefail?: boolean;
  /** The shell is one with no PIPESTATUS, such as zsh. */
  notBash?: boolean;
  depth: number;
}

/** What the walker of a dialect reports to. It joins the dialects, unwraps wrappers and holds the limits. */
export interface Reader {
  shellEnv: ShellEnv;
  /** Adds a call and all that it starts. Returns the innermost call, whose output is the command's. */
  add(call: Call, depth: number): Call;
  read(text: string, dialect: Dialect, start: Start): void;
  /** Counts a text against the limit on length, for a walker that parses it by itself. */
  spend(text: string): void;
  complain(problem: string): void;
}

export class LimitReached extends Error {}
