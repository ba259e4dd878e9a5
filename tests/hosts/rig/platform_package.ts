import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { repoRoot } from "../../../scripts/bun.ts";

/** The folder of the package that holds a pinned CLI's binary for this machine. Deno runs no install scripts. */
export function platformPackage(name: string, variant = ""): string {
  const launcher = join(repoRoot, "tests", "hosts", "clis", "node_modules", name);
  if (!existsSync(launcher)) throw new Error(`${name} is not installed. Run \`deno task hosts\`.`);
  return realpathSync(`${realpathSync(launcher)}-${process.platform}-${process.arch}${variant}`);
}
