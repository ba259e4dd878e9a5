import { join, resolve } from "node:path";
import { type Env, homeDir } from "../../lib/base/paths.ts";

export function userDir(env: Env): string {
  return resolve(env.COPILOT_HOME || join(homeDir(env), ".copilot"));
}

/** Only a stop names it. */
export function transcriptOf(sessionId: string, env: Env): string {
  return join(userDir(env), "session-state", sessionId, "events.jsonl");
}
