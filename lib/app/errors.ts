export const ERROR_CODES = [
  "invalid",
  "no-session",
  "no-turn",
  "no-such-change",
  "no-folder",
  "ambiguous-session",
  "ambiguous-item",
  "not-found",
  "forbidden",
  "still-working",
  "changed",
] as const;
export type ErrorCode = (typeof ERROR_CODES)[number];

/** An operation was refused, and changed nothing. The message names no flag: a front end adds its own by the code. */
export class AppError extends Error {
  constructor(readonly code: ErrorCode, message: string) {
    super(message);
  }
}
