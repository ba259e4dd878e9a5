import { oneLine } from "../base/printable.ts";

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
  about: string;
  flags: Record<string, Flag>;
  examples: [line: string, meaning: string][];
  run(args: Arguments): ExitCode | Promise<ExitCode>;
}

export interface Listing {
  summary: string;
  load(): Promise<{ command: Command }>;
}

/** The user asked for something that cannot be done as asked. The message names the cause and the fix. */
export class UsageError extends Error {}

export const jsonFlag: Flag = { help: "Print JSON" };

export const ABOUT_SESSION = "SESSION is a unique start of an id, or the name of a project, worktree or branch.";

export function turnIn(args: Arguments): number | undefined {
  const given = args.value("turn");
  if (given === undefined || /^\d{1,9}$/.test(given)) return given === undefined ? undefined : Number(given);
  throw new UsageError(`There is no turn "${oneLine(given, 20)}". --turn takes a number from \`handback history\`.`);
}

export function pathsIn({ paths }: Arguments): string[] {
  const flag = paths.find((path) => /^--(?:yes|dry-run|json|stat|all|to-green|turn|plan)(?:=|$)/.test(path));
  if (flag) throw new UsageError(`Put ${oneLine(flag)} before the \`--\`. All after it are paths.`);
  return paths;
}

const UNITS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };

/** In milliseconds. */
export function sinceIn(args: Arguments): number | undefined {
  const text = args.value("since");
  if (text === undefined) return undefined;
  if (!/^(?:\d+(?:\.\d+)?[smhdw])+$/.test(text)) {
    throw new UsageError(`--since needs a length of time such as 45m, 2h, 1h30m or 3d, not "${oneLine(text, 40)}".`);
  }
  return [...text.matchAll(/([\d.]+)(\w)/g)].reduce((sum, [, amount, unit]) => sum + Number(amount) * UNITS[unit!]!, 0);
}
