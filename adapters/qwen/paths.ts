import { join, resolve } from "node:path";
import { type Env, homeDir } from "../../lib/base/paths.ts";

export function userDir(env: Env): string {
  return resolve(env.QWEN_HOME || join(homeDir(env), ".qwen"));
}
