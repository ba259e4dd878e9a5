import { execFileSync } from "node:child_process";
import { existsSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const repoRoot: string = dirname(dirname(fileURLToPath(import.meta.url)));

const FLAGS: readonly string[] = [
  "--compile",
  "--minify",
  "--bytecode",
  "--format=esm",
  // Without splitting, every built-in module that any command imports would load on every event.
  "--splitting",
  // Without these two, a project's own files could run code inside the hook.
  "--no-compile-autoload-dotenv",
  "--no-compile-autoload-bunfig",
];

/** Compiles `entry` to one executable, with the flags of a release. */
export function compileWithBun(entry: string, outfile: string, extraFlags: readonly string[] = []): void {
  execFileSync(bunBinary(), ["build", ...FLAGS, ...extraFlags, entry, "--outfile", outfile], {
    cwd: repoRoot,
    stdio: ["ignore", "ignore", "inherit"],
  });
}

// Deno does not run Bun's install script, so the platform package is called directly.
function bunBinary(): string {
  const os = process.platform === "win32" ? "windows" : process.platform;
  const arch = process.arch === "arm64" ? "aarch64" : process.arch;
  const libc = existsSync("/etc/alpine-release") ? "-musl" : "";
  const packages = dirname(realpathSync(join(repoRoot, "node_modules", "bun")));
  return join(packages, "@oven", `bun-${os}-${arch}${libc}`, "bin", os === "windows" ? "bun.exe" : "bun");
}
