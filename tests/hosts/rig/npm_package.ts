import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { repoRoot } from "../../../scripts/bun.ts";

/** The folder of a package that `tests/hosts/clis/npm/package.json` brings, a platform's binary included. */
export function npmPackage(name: string): string {
  const folder = join(repoRoot, "tests", "hosts", "clis", "npm", "node_modules", name);
  if (!existsSync(folder)) throw new Error(`${name} is not installed. Run \`deno task hosts\`.`);
  return realpathSync(folder);
}
