import { existsSync } from "node:fs";
import { entriesIn } from "../base/disk.ts";
import { type Env, homeDir } from "../base/paths.ts";
import { gitTopLevel } from "../base/project_root.ts";
import { readText } from "../base/read_text.ts";
import type { ShellEnv } from "./model.ts";

const MAX_FILE_BYTES = 512 * 1024;
const MAX_ENTRIES = 2000;

export function localShellEnv(env: Env): ShellEnv {
  return { home: homeDir(env), variable: (name) => env[name], exists: existsSync, read, list, gitTopLevel };
}

function read(path: string, maxBytes: number = MAX_FILE_BYTES): string | undefined {
  try {
    return readText(path, maxBytes);
  } catch {
    return undefined;
  }
}

function list(dir: string): string[] {
  return entriesIn(dir).slice(0, MAX_ENTRIES)
    .flatMap((entry) => entry.isDirectory() ? [`${entry.name}/`] : entry.isFile() ? [entry.name] : []).sort();
}
