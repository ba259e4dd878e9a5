import { join } from "node:path";
import { type Env, homeDir } from "../../lib/base/paths.ts";

export function userDir(env: Env): string {
  return join(homeDir(env), ".cursor");
}
