import { basename, dirname, isAbsolute, join, resolve, sep } from "node:path";
import { onPath } from "./on_path.ts";
import type { Env } from "./paths.ts";
import { realPath } from "./project_root.ts";

const HOMEBREW_KEG = /^(.*)\/Cellar\/([^/]+)\/[^/]+\/(.+)$/;

/** The words that start this program, today and after an upgrade. `inUse` are the paths that hooks name now. */
export function launcher(env: Env, inUse: readonly string[]): string[] {
  const name = basename(process.execPath).replace(/\.exe$/i, "");
  if (name === "bun" || name === "node") {
    throw new Error(`Hooks cannot be run from source by ${name}. Run \`deno task build\`, then use dist/handback.`);
  }
  const invokedAs = basename(process.argv0) === process.argv0 ? [] : [resolve(process.argv0)];
  const links = [...inUse, ...onPath("handback", env), ...onPath(name, env), ...invokedAs];
  const words = [stablePath(process.execPath, links), ...name === "deno" ? denoArguments() : []];
  return words.map((word) => word.replaceAll(sep, "/"));
}

/** The first of `candidates` that is a link to `binary`: an upgrade moves the link, and hooks follow it. */
function stablePath(binary: string, candidates: readonly string[]): string {
  const real = realPath(binary);
  const links = [...candidates, real.replace(HOMEBREW_KEG, "$1/opt/$2/$3")];
  return links.find((link) =>
    isAbsolute(link) && resolve(link) !== real && !HOMEBREW_KEG.test(link) && realPath(link) === real
  ) ?? real;
}

function denoArguments(): string[] {
  const main = realPath(process.argv[1]!);
  // Without --config, Deno could pick up the deno.json of the user's project.
  return ["run", "-A", "--quiet", "--config", join(dirname(main), "deno.json"), main];
}
