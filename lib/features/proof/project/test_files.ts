import { join } from "node:path";
import { generatedFolders } from "../../../base/generated_folders.ts";
import type { ShellEnv } from "../../../shell/model.ts";

const TEST_NAME =
  /^test_.+\.\w+$|^tests?\.(?:py|rs|[cm]?[jt]s)$|[._-](?:tests?|spec|cy|SUITE)\.\w+$|[a-z\d](?:Tests?|Spec|IT)\.(?:java|kt|scala|groovy|cs|fs|php|swift|hs)$|\.(?:bats|t|feature)$/;
const TEST_DIR = /(?:^|\/)(?:tests?|specs?|__tests__|e2e|androidTest|[\w.]+\.Tests?)\//i;
const SOURCE =
  /\.(?:[cm]?[jt]sx?|py|go|rs|java|kts?|scala|groovy|clj[cs]?|cs|fs|rb|php|exs?|erl|gleam|swift|dart|c|cc|cpp|cxx|hs|ml|zig|lua|pl|t|r|jl|sh|bats|ps1|feature|sol|cr|nim)$/i;
const GENERATED = generatedFolders("cache", "toolOutput", "compilerOutput", "build", "vendored", "maybeVendored");
const MAX_DIRS = 400;

export function isSource(path: string): boolean {
  return SOURCE.test(path) || /\.(?:vue|svelte|erb|h|hpp|pm)$/.test(path);
}

/** Whether a path, with forward slashes, is named or placed as test code is. */
export function isTestFile(path: string): boolean {
  return SOURCE.test(path) && (TEST_NAME.test(path.slice(path.lastIndexOf("/") + 1)) || TEST_DIR.test(path));
}

/**
 * The files under `root` that are the project's own, as relative paths, the nearest first. `complete` is false when
 * the search stopped at its bound.
 */
export function filesUnder(root: string, shellEnv: ShellEnv): { files: string[]; complete: boolean } {
  const files: string[] = [];
  const dirs = [""];
  for (let next = 0; next < dirs.length && next < MAX_DIRS; next++) {
    for (const name of shellEnv.list(join(root, dirs[next]!))) {
      if (!name.endsWith("/")) files.push(dirs[next] + name);
      else if (!name.startsWith(".") && !GENERATED.test(name)) dirs.push(dirs[next] + name);
    }
  }
  return { files, complete: dirs.length <= MAX_DIRS };
}
