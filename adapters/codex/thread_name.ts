import { join } from "node:path";
import * as v from "valibot";
import { linesFromEnd } from "../../lib/base/json_lines.ts";
import type { Env } from "../../lib/base/paths.ts";
import { firstMatch } from "../common/payload.ts";
import { userDir } from "./paths.ts";

const SEARCHED_BYTES = 256 * 1024;

/** Codex adds a line to this index each time that a session is named. */
export function threadName(id: string, env: Env): string | undefined {
  const lines = linesFromEnd(join(userDir(env), "session_index.jsonl"), id, SEARCHED_BYTES);
  return firstMatch(v.object({ id: v.literal(id), thread_name: v.string() }), lines)?.thread_name;
}
