import { resolve } from "node:path";
import { type Env, homeDir } from "../../lib/base/paths.ts";

export function userDir(env: Env): string {
  return resolve(env.GEMINI_CLI_HOME || homeDir(env), ".gemini");
}
