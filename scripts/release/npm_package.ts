import { execSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { repoRoot } from "../bun.ts";
import { unpackTar } from "./archive.ts";

const CACHE: string = join(repoRoot, "dist", "packages");

/** The folder of a package for another platform, at the version and with the hash that deno.lock has. */
export function lockedPackage(name: string): string {
  const lock: { npm: Record<string, { integrity: string }> } = JSON.parse(
    readFileSync(join(repoRoot, "deno.lock"), "utf8"),
  );
  const spec = Object.keys(lock.npm).find((key) => key.startsWith(`${name}@`));
  if (!spec) throw new Error(`${name} is not in deno.lock. Run \`deno install\`.`);
  return npmPackage(spec, lock.npm[spec]!.integrity);
}

/** Fetches `NAME@VERSION` once, without running its scripts, and returns its folder. */
export function npmPackage(spec: string, integrity?: string): string {
  const dir = join(CACHE, spec.replace("/", "+"));
  if (existsSync(dir)) return dir;
  mkdirSync(CACHE, { recursive: true });
  const work = mkdtempSync(join(CACHE, "fetching-"));
  try {
    execSync(`npm pack --ignore-scripts --loglevel=error "${spec}"`, { cwd: work });
    const tarball = join(work, readdirSync(work)[0]!);
    const found = `sha512-${createHash("sha512").update(readFileSync(tarball)).digest("base64")}`;
    if (integrity && found !== integrity) throw new Error(`${spec} has the hash ${found}, not ${integrity}.`);
    unpackTar(tarball, work);
    renameSync(join(work, "package"), dir);
    return dir;
  } finally {
    rmSync(work, { recursive: true, force: true });
  }
}
