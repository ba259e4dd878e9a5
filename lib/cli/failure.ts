import { AppError, type ErrorCode } from "../app/errors.ts";
import { messageOf } from "../base/errors.ts";
import { type ExitCode, UsageError } from "./command.ts";

/** The refusals that are bad usage, each with what the command line adds to its message. */
const BAD_USAGE: Partial<Record<ErrorCode, string>> = {
  "invalid": "",
  "no-session": "",
  "no-turn": "",
  "no-such-change": " `handback diff --stat` lists what did.",
  "no-folder": " Leave out --session to allow it once.",
  "ambiguous-session": "",
  "ambiguous-item": "\nName one with --item. `reply --item none` sends a new prompt.",
};

export function failureOf(error: unknown): { message: string; exitCode: ExitCode } {
  const hint = error instanceof AppError ? BAD_USAGE[error.code] : error instanceof UsageError ? "" : undefined;
  return { message: messageOf(error) + (hint ?? ""), exitCode: hint === undefined ? 1 : 2 };
}
