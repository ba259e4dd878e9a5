/** 0 is fine, 1 a finding. Bad usage is thrown as a `UsageError` and exits 2. */
export type ExitCode = 0 | 1 | 2;

export interface Flag {
  help: string;
  /** The placeholder of a flag that takes a value. Without it the flag is a switch. */
  value?: string;
  choices?: readonly string[];
  multiple?: boolean;
}

export interface Arguments {
  positionals: string[];
  /** What follows `--`, for a command that takes paths. */
  paths: string[];
  has(flag: string): boolean;
  value(flag: string): string | undefined;
  values(flag: string): string[];
}

/** One description serves parsing, `--help` and shell completion. */
export interface Command {
  /** The positional arguments as help shows them, such as `[FILE]`. */
  operands?: string;
  maxOperands: number;
  takesPaths?: boolean;
  /** Its first operand may name a session on another machine, and it then runs there. */
  onAnyMachine?: "for anyone" | "for the user";
  about: string;
  flags: Record<string, Flag>;
  examples: [line: string, meaning: string][];
  run(args: Arguments): ExitCode | Promise<ExitCode>;
}

/** The user asked for something that cannot be done as asked. The message names the cause and the fix. */
export class UsageError extends Error {}

export const jsonFlag: Flag = { help: "Print JSON" };
