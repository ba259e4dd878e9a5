import { isAbsolute, resolve } from "node:path";
import { UNKNOWN, UNSET } from "./model.ts";

const DRIVE = /^[A-Za-z]:(?:[\\/]|$)/;

/** The absolute form of a path in a command. Undefined when it starts from a place that we cannot know. */
export function absolutePath(text: string, cwd: string | undefined): string | undefined {
  if (text.startsWith(UNKNOWN) || text.startsWith(UNSET)) return undefined;
  if (process.platform === "win32") {
    // Git Bash writes C:\Users as /c/Users.
    const native = text.replace(/^\/([A-Za-z])(?:\/|$)/, "$1:/");
    return DRIVE.test(native) ? resolve(native) : cwd && resolve(cwd, native);
  }
  // A drive is never inside a project on this platform.
  if (DRIVE.test(text)) return resolve(`/${text.replaceAll("\\", "/")}`);
  return isAbsolute(text) ? resolve(text) : cwd && resolve(cwd, text);
}

/** The folder that `cd text` leads to, when that can be known. */
export function changeDir(cwd: string | undefined, text: string): string | undefined {
  const path = absolutePath(text, cwd);
  return path?.includes(UNSET) ? undefined : path;
}
