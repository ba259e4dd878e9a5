import { join, resolve } from "node:path";
import { type Env, homeDir } from "../../lib/base/paths.ts";

export function userDir(env: Env): string {
  return resolve(env.XDG_CONFIG_HOME || join(homeDir(env), ".config"), "opencode");
}

export function dataDir(env: Env): string {
  return resolve(env.XDG_DATA_HOME || join(homeDir(env), ".local", "share"), "opencode");
}
