// What tools leave behind as they run. Nobody wrote it, so it is no change to report and no loss to guard against.
import { closeSync, openSync, readSync, type Stats } from "node:fs";
import { generatedFolders } from "../base/generated_folders.ts";

const CACHE_FOLDER = generatedFolders("cache", "toolState");
const CACHE_FILE = /\.py[co]$|(?:^|\/)\.DS_Store$/;
const OUTPUT_FOLDER = generatedFolders("toolOutput", "compilerOutput");
const OUTPUT_FILE =
  /\.(?:o|class|log|gc(?:da|no|ov)|prof(?:raw|data)?|tsbuildinfo)$|(?:^|\/)(?:a\.out|nohup\.out|perf\.data|lcov\.info|junit\.xml|cover(?:age)?\.(?:xml|out)|\.coverage(?:\.[^/]+)?|\.eslintcache|CMakeCache\.txt|\.rustc_info\.json|CACHEDIR\.TAG|package-lock\.json|pnpm-lock\.yaml|(?:Cargo|yarn|bun|deno|uv|poetry|Gemfile|composer)\.lock)$/;
/** The first bytes of ELF, Mach-O and Windows programs. */
const PROGRAM_START = /^(?:7f454c46|c[ef]faedfe|cafebabe|4d5a9000)$/;

/** `name` is relative to its tree. A project that commits a log or a lockfile means it; nobody means a cache. */
export function isByProduct(name: string, committed: boolean): boolean {
  return CACHE_FOLDER.test(name) || CACHE_FILE.test(name) ||
    (!committed && (OUTPUT_FOLDER.test(name) || OUTPUT_FILE.test(name)));
}

/** A compiler's output can have any name, so its first bytes tell. */
export function isCompiledProgram(path: string, stats: Stats | undefined): boolean {
  if (!stats?.isFile() || !(stats.mode & 0o100 || path.endsWith(".exe"))) return false;
  try {
    const [file, start] = [openSync(path, "r"), Buffer.alloc(4)];
    try {
      readSync(file, start);
    } finally {
      closeSync(file);
    }
    return PROGRAM_START.test(start.toString("hex"));
  } catch {
    return false;
  }
}
