import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, realpathSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { bunIn, ownTarget, type Target } from "./targets.ts";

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
  // Leaves out the parts of the runtime that we never call, and the data of other languages.
  "--trim-locales=en",
];

export type Form = "machine code" | "bytecode";

/**
 * Compiles `entry` to one executable, with the flags of a release. Machine code starts a quarter faster than bytecode,
 * but Bun makes it only for this platform and only from well-typed source.
 */
export function compileWithBun(entry: string, outfile: string): Form {
  // With no `eval`, the compiler can see every API that we use, and leaves out the others.
  const failure = build(entry, outfile, ["--aot", "--disallow-code-generation-from-strings=strict"]);
  if (failure === undefined) return "machine code";
  console.error(
    `${failure}\nBun could not compile ${entry} to machine code. It is built as bytecode, which is slower.`,
  );
  return compileToBytecode(entry, outfile);
}

/** `other` is for another platform: its target, and the path of its Bun. */
export function compileToBytecode(entry: string, outfile: string, other?: { target: Target; bun: string }): Form {
  const cross = other ? [`--target=bun-${other.target.name}`, `--compile-executable-path=${other.bun}`] : [];
  const failure = build(entry, outfile, ["--bytecode", ...cross]);
  if (failure !== undefined) throw new Error(`Bun could not compile ${entry}:\n${failure}`);
  return "bytecode";
}

/** Returns Bun's complaint, if it fails. */
function build(entry: string, outfile: string, flags: readonly string[]): string | undefined {
  const args = ["build", ...FLAGS, ...flags, entry, "--outfile", outfile];
  const { status, stderr, error } = spawnSync(bunBinary(), args, { cwd: repoRoot, encoding: "utf8" });
  if (error) throw error;
  if (status !== 0) return stderr;
  rewrite(existsSync(outfile) ? outfile : `${outfile}.exe`);
  return undefined;
}

// Deno does not run Bun's install script, so the platform package is called directly.
function bunBinary(): string {
  const packages = dirname(realpathSync(join(repoRoot, "node_modules", "bun")));
  return bunIn(join(packages, ownTarget.bunPackage), ownTarget);
}

/** Bun writes a binary in patches, and it then starts a fifth more slowly than the same bytes unpacked from a release. */
function rewrite(file: string): void {
  writeFileSync(`${file}.whole`, readFileSync(file), { mode: 0o755 });
  renameSync(`${file}.whole`, file);
}
