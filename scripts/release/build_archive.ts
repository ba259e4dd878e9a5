import { copyFileSync, mkdirSync, mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { completionScript, shells } from "../../lib/cli/completions/script.ts";
import { commands } from "../../lib/cli/list.ts";
import { compileToBytecode, compileWithBun, type Form, repoRoot } from "../bun.ts";
import { bunIn, ownTarget, type Target } from "../targets.ts";
import { pack } from "./archive.ts";
import { lockedPackage } from "./npm_package.ts";

export interface Built {
  form: Form;
  binaryBytes: number;
  archiveBytes: number;
}

export function compileFor(target: Target, outfile: string): Form {
  if (target.name === ownTarget.name) return compileWithBun("main.ts", outfile);
  return compileToBytecode("main.ts", outfile, { target, bun: bunIn(lockedPackage(target.bunPackage), target) });
}

/** Writes the target's archive into `out`: the binary, the licence and the completions. */
export async function buildArchive(target: Target, out: string): Promise<Built> {
  const stage = mkdtempSync(join(tmpdir(), "handback-release-"));
  try {
    const binary = join(stage, `handback${target.suffix}`);
    const form = compileFor(target, binary);
    copyFileSync(join(repoRoot, "LICENSE"), join(stage, "LICENSE"));
    mkdirSync(join(stage, "completions"));
    for (const shell of Object.values(shells)) {
      writeFileSync(join(stage, "completions", shell.file), `${await completionScript(shell, commands)}\n`);
    }
    const archive = join(out, target.archive);
    pack(stage, archive);
    return { form, binaryBytes: statSync(binary).size, archiveBytes: statSync(archive).size };
  } finally {
    rmSync(stage, { recursive: true, force: true });
  }
}
