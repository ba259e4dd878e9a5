import { messageOf } from "../base/errors.ts";
import type { Env } from "../base/paths.ts";
import type { Adapter, Capabilities } from "../model/adapter.ts";
import type { Event } from "../model/event.ts";
import type { FileView } from "./file_view.ts";

/** One event, and all around it that a handler may use. */
export interface EventContext<E extends Event = Event> {
  host: string;
  adapter: Adapter;
  event: E;
  env: Env;
  files: FileView;
  /** When the host started the hook. It brackets a call's writes better than any later moment. */
  now: number;
  /** The time at this moment, counted on from `now`. */
  clock(): number;
  capabilities(): Capabilities;
  /** What has gone wrong in our own code. Each is recorded, and the user is told at a stop. */
  internalErrors: Set<string>;
}

/** Enough to judge a tool call, with no host and no session. */
export type CallContext<E extends Event> =
  & Pick<EventContext<E>, "event" | "files" | "internalErrors">
  & Partial<Pick<EventContext, "adapter">>;

type Errors = Pick<EventContext, "internalErrors">;

/** Runs one feature's step. If it throws, the result is undefined and the other features go on. */
export function isolated<T>(context: Errors, feature: string, step: () => T): T | undefined {
  try {
    return step();
  } catch (error) {
    return noteFailure(context, feature, error);
  }
}

/** As `isolated`, for a step that loads code. */
export function isolatedAsync<T>(context: Errors, feature: string, step: () => Promise<T>): Promise<T | undefined> {
  return step().catch((error) => noteFailure(context, feature, error));
}

function noteFailure({ internalErrors }: Errors, feature: string, error: unknown): undefined {
  // A failure of the store is no feature's, and has its own way out.
  if (error instanceof Error && error.name === "StoreError") throw error;
  internalErrors.add(`The ${feature} failed and was skipped: ${messageOf(error)}.`);
}
