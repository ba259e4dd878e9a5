import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, realpathSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { bunIn, ownTarget, type Target } from "./targets.ts";

export const repoRoot: string = dirname(dirname(fileURLToPath(import.meta.url)));

/** The commonest event first. `deno task order` writes them, and one from an older build still helps. */
export const ORDER_FILES: readonly string[] = ["call-end", "call-start", "stop"]
  .map((name) => join(repoRoot, "scripts", "order", `${name}.txt`));

export type Form = "machine code" | "bytecode";

/**
 * Compiles `entry` to one executable, with the flags of a release. Machine code starts a quarter faster than bytecode,
 * but Bun makes it only for this platform and only from well-typed source.
 */
export function compileWithBun(entry: string, outfile: string, order: object = { aotOrder: ORDER_FILES }): Form {
  // With no `eval`, the compiler can see every API that we use, and leaves out the others.
  const failure = build(entry, outfile, { aot: true, disallowCodeGenerationFromStrings: "strict", ...order });
  if (failure === undefined) return "machine code";
  console.error(
    `${failure}\nBun could not compile ${entry} to machine code. It is built as bytecode, which is slower.`,
  );
  return compileToBytecode(entry, outfile);
}

/** `other` is for another platform: its target, and the path of its Bun. */
export function compileToBytecode(entry: string, outfile: string, other?: { target: Target; bun: string }): Form {
  const cross = other && { target: `bun-${other.target.name}`, executablePath: other.bun };
  const failure = build(entry, outfile, { bytecode: true, ...cross });
  if (failure !== undefined) throw new Error(`Bun could not compile ${entry}:\n${failure}`);
  return "bytecode";
}

/** Returns Bun's complaint, if it fails. */
function build(entry: string, outfile: string, options: object): string | undefined {
  const args = [join(repoRoot, "scripts", "compile.js"), JSON.stringify({ entry, outfile, ...options })];
  const { status, stderr, error } = spawnSync(bunBinary(), args, { cwd: repoRoot, encoding: "utf8" });
  if (error) throw error;
  if (status !== 0) return stderr;
  rewrite(existsSync(outfile) ? outfile : `${outfile}.exe`);
  return undefined;
}

// Deno does not run Bun's install script, so the platform package is called directly.
export function bunBinary(): string {
  const packages = dirname(realpathSync(join(repoRoot, "node_modules", "bun")));
  return bunIn(join(packages, ownTarget.bunPackage), ownTarget);
}

/** Bun writes a binary in patches, and it then starts a fifth more slowly than the same bytes unpacked from a release. */
function rewrite(file: string): void {
  writeFileSync(`${file}.whole`, readFileSync(file), { mode: 0o755 });
  renameSync(`${file}.whole`, file);
}
