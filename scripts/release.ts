// deno task release [--target T]… [--out DIR] [--index-only]
// --index-only builds nothing: it takes the archives that are in the folder, as built on their own platforms.
import { mkdirSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { messageOf } from "../lib/base/errors.ts";
import "./build_page.ts";
import { repoRoot } from "./bun.ts";
import { buildArchive } from "./release/build_archive.ts";
import { writeIndex } from "./release/write_index.ts";
import { releaseTargets, type Target } from "./targets.ts";

async function release(): Promise<void> {
  const { values } = parseArgs({
    options: {
      "target": { type: "string", multiple: true },
      "out": { type: "string", default: join(repoRoot, "dist", "release") },
      "index-only": { type: "boolean" },
    },
  });
  const targets = values.target ? [...new Set(values.target)].map(knownTarget) : releaseTargets;
  const out = resolve(values.out);
  if (!values["index-only"]) await buildAll(targets, out);
  writeIndex(targets, out);
  console.log(`The release is in ${out}`);
}

async function buildAll(targets: readonly Target[], out: string): Promise<void> {
  mkdirSync(out, { recursive: true });
  for (const { archive } of releaseTargets) rmSync(join(out, archive), { force: true });
  for (const target of targets) {
    const { form, archiveBytes, binaryBytes } = await buildArchive(target, out);
    console.log(`${target.archive.padEnd(34)}${megabytes(archiveBytes)}, ${megabytes(binaryBytes)} unpacked, ${form}`);
  }
}

function knownTarget(name: string): Target {
  const target = releaseTargets.find((known) => known.name === name);
  if (target) return target;
  throw new Error(`There is no target "${name}". The targets: ${releaseTargets.map(({ name }) => name).join(", ")}.`);
}

function megabytes(bytes: number): string {
  return `${(bytes / 1e6).toFixed(1)} MB`;
}

try {
  await release();
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 1;
}
