import type { Context } from "hono";
import { AppError } from "../app/errors.ts";
import { messageOf } from "../base/errors.ts";

type Status = 400 | 401 | 403 | 404 | 413 | 429;

/** A request that the server itself turns down. */
export class Refusal extends Error {
  constructor(readonly status: Status, message: string) {
    super(message);
  }
}

/** Every failure has the one shape `{error}`, with a sentence for the user. */
export function respondWith(error: unknown, c: Context): Response {
  const status = error instanceof Refusal
    ? error.status
    : error instanceof AppError
    ? (error.code === "invalid" ? 400 : 409)
    : 500;
  if (status === 401) c.header("WWW-Authenticate", "Bearer");
  if (status === 429) c.header("Retry-After", "5");
  return c.json({ error: messageOf(error) }, status);
}
