import { join, resolve } from "node:path";
import { type Env, homeDir } from "../../lib/base/paths.ts";

export function userDir(env: Env): string {
  return resolve(
    env.PI_CODING_AGENT_DIR?.replace(/^~(?=\/|$)/, () => homeDir(env)) || join(homeDir(env), ".pi", "agent"),
  );
}
