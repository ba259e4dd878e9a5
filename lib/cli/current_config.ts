import type { LoadedConfig } from "../config/config.ts";
import { loadConfig } from "../config/load.ts";
import { projectRoot } from "../base/project_root.ts";
import { printable } from "../base/printable.ts";
import { printError } from "./output.ts";

/** The config for the project around `dir`. Its warnings go to stderr. */
export async function currentConfig(dir = "."): Promise<LoadedConfig> {
  const loaded = await loadConfig(projectRoot(dir), process.env);
  for (const warning of loaded.warnings) printError(`handback: ${printable(warning)}`);
  return loaded;
}
