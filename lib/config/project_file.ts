// A session keeps the project's config as it was at the last prompt, so an agent cannot switch its own gates off.
import { statSync } from "node:fs";
import { projectConfigFile } from "../base/paths.ts";

/** While this stays the same, the file has not changed. Empty when there is none. */
export function projectConfigStamp(root: string): string {
  try {
    const stats = statSync(projectConfigFile(root), { throwIfNoEntry: false });
    return stats ? `${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}` : "";
  } catch {
    return "unreadable";
  }
}
