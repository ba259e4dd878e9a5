import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { repoRoot } from "./bun.ts";
import { pluginFiles } from "./plugin_files.ts";

for (const [path, text] of Object.entries(pluginFiles())) {
  mkdirSync(dirname(join(repoRoot, path)), { recursive: true });
  writeFileSync(join(repoRoot, path), text);
}
