import { isAbsolute, join } from "node:path";
import { osModule } from "./lazy_modules.ts";

export type Env = Readonly<Record<string, string | undefined>>;

const isWindows: boolean = process.platform === "win32";

export function homeDir(env: Env = process.env): string {
  return (isWindows ? env.USERPROFILE : env.HOME) || osModule().homedir();
}

export function stateDir(env: Env = process.env): string {
  if (env.HANDBACK_STATE_DIR) return env.HANDBACK_STATE_DIR;
  return join(absolute(env.XDG_STATE_HOME) ?? platformStateHome(env), "handback");
}

export function journalFile(state: string): string {
  return join(state, "journal.jsonl");
}

export function spoolDir(state: string): string {
  return join(state, "spool");
}

export function userConfigFile(env: Env = process.env): string {
  const platformHome = (isWindows && env.APPDATA) || join(homeDir(env), ".config");
  return join(absolute(env.XDG_CONFIG_HOME) ?? platformHome, "handback", "config.jsonc");
}

export function projectConfigFile(root: string): string {
  return join(root, ".handback.jsonc");
}

function platformStateHome(env: Env): string {
  if (isWindows) return env.LOCALAPPDATA || join(homeDir(env), "AppData", "Local");
  if (process.platform === "darwin") return join(homeDir(env), "Library", "Application Support");
  return join(homeDir(env), ".local", "state");
}

// The XDG specification says to ignore a relative path; honouring one would write into the user's repo.
function absolute(path: string | undefined): string | undefined {
  return path && isAbsolute(path) ? path : undefined;
}
