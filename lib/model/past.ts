// A session as its host's transcript tells it.
import type { Env } from "../base/paths.ts";
import type { ToolCall, ToolResult } from "./event.ts";

export type PastHappening =
  | { kind: "prompt"; text: string }
  /** Words of the agent's. Those that no call follows are its answer. Parts of one message share a `message`. */
  | { kind: "words"; text: string; message?: string }
  /** A call with its result. `original` is what an edited file held, or null if the edit made it. */
  | {
    kind: "call";
    call: ToolCall;
    result: ToolResult;
    response?: string;
    original?: string | null;
    delegates?: boolean;
  }
  | { kind: "wake"; finished: { callId: string; result: ToolResult }[] }
  | { kind: "interrupt" }
  /** The agent did something that the transcript does not spell out. */
  | { kind: "unseen" };

export type PastStep = PastHappening & {
  at: number;
  cwd?: string;
  model?: string;
  /** For a prompt or words: the same in each copy that a fork makes of them. */
  key?: string;
};

/** One agent's part of a session. */
export interface PastLog {
  /** For a subagent, its parent's. */
  session: string;
  isSubagent?: boolean;
  /** Where it is not the file's own time. */
  updatedAt?: number;
  steps(): Iterable<PastStep>;
}

// deno-lint-ignore no-explicit-any
export type Json = any;

/** All that knows how a host keeps its past. No format is a promised interface, so what is not known is passed over. */
export interface PastReader {
  /** The files and folders that hold its transcripts. */
  places(env: Env): string[];
  /** For a file of JSON lines, of which `record` is one of the first. Undefined if that does not show it to be the host's. */
  ofRecord?(record: Json, file: string): PastLog | undefined;
  /** For a file that is one JSON value with a list of `messages`. */
  ofDocument?(document: Json, file: string): PastLog | undefined;
  /** For an SQLite file. */
  ofDatabase?(file: string): PastLog[] | undefined;
}
