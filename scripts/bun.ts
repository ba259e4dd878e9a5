import { spawnSync } from "node:child_process";
import { existsSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const repoRoot: string = dirname(dirname(fileURLToPath(import.meta.url)));

const FLAGS: readonly string[] = [
  "--compile",
  "--minify",
  "--format=esm",
  // Without splitting, every built-in module that any command imports would load on every event.
  "--splitting",
  // Without these two, a project's own files could run code inside the hook.
  "--no-compile-autoload-dotenv",
  "--no-compile-autoload-bunfig",
];

/**
 * Compiles `entry` to one executable, with the flags of a release. Machine code starts a quarter faster than bytecode,
 * but Bun makes it only for this platform and only from well-typed source.
 */
export function compileWithBun(entry: string, outfile: string): void {
  const failure = build(entry, outfile, "--aot");
  if (failure === undefined) return;
  compileToBytecode(entry, outfile);
  console.error(
    `${failure}\nBun could not compile ${entry} to machine code. It was built as bytecode, which is slower.`,
  );
}

export function compileToBytecode(entry: string, outfile: string): void {
  const failure = build(entry, outfile, "--bytecode");
  if (failure !== undefined) throw new Error(`Bun could not compile ${entry}:\n${failure}`);
}

/** Returns Bun's complaint, if it fails. */
function build(entry: string, outfile: string, form: "--aot" | "--bytecode"): string | undefined {
  const args = ["build", ...FLAGS, form, entry, "--outfile", outfile];
  const { status, stderr, error } = spawnSync(bunBinary(), args, { cwd: repoRoot, encoding: "utf8" });
  if (error) throw error;
  return status === 0 ? undefined : stderr;
}

// Deno does not run Bun's install script, so the platform package is called directly.
function bunBinary(): string {
  const os = process.platform === "win32" ? "windows" : process.platform;
  const arch = process.arch === "arm64" ? "aarch64" : process.arch;
  const libc = existsSync("/etc/alpine-release") ? "-musl" : "";
  const packages = dirname(realpathSync(join(repoRoot, "node_modules", "bun")));
  return join(packages, "@oven", `bun-${os}-${arch}${libc}`, "bin", os === "windows" ? "bun.exe" : "bun");
}
