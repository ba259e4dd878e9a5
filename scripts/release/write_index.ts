import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { homebrewFormula } from "../../install/homebrew.ts";
import { repositoryUrl } from "../../lib/base/repository.ts";
import { sha256 } from "../../lib/base/sha256.ts";
import { repoRoot } from "../bun.ts";
import type { Target } from "../targets.ts";

/** Writes what goes with the archives of `targets` in `out`: their sums, the install scripts and the formula. */
export function writeIndex(targets: readonly Target[], out: string): void {
  const downloads = targets.map(({ name, archive }) => ({
    target: name,
    archive,
    sha256: sha256(readFileSync(join(out, archive))),
  }));
  writeFileSync(join(out, "SHA256SUMS"), downloads.map(({ sha256, archive }) => `${sha256}  ${archive}\n`).join(""));
  writeFileSync(join(out, "handback.rb"), homebrewFormula(downloads));
  for (const script of ["install.sh", "install.ps1"]) {
    const template = readFileSync(join(repoRoot, "install", script), "utf8");
    writeFileSync(join(out, script), template.replaceAll("@REPOSITORY_URL@", repositoryUrl));
  }
}
