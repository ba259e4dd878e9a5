import { existsSync } from "node:fs";
import { join } from "node:path";
import { findProgram, isWindows } from "./sandbox.ts";

/** `deno task test` sets this in CI, whose own variable is hidden from the tests. */
const needsEveryTool = Boolean(process.env.HANDBACK_TEST_EVERY_TOOL);

/** The path of a program without which some tests are skipped. In CI it must be there: nobody reads a green log. */
export function optionalTool(name: string, otherFolders: string[] = []): string | undefined {
  const path = findProgram(name) ?? otherFolders.map((dir) => join(dir, name)).find((file) => existsSync(file));
  const canBeHad = !isWindows || name === "pwsh";
  if (!path && needsEveryTool && canBeHad) throw new Error(`${name} is not on PATH, and CI skips no test.`);
  return path;
}
