import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { join } from "node:path";
import { repoRoot } from "../../scripts/bun.ts";
import { ownTarget } from "../../scripts/targets.ts";

Deno.test("nothing keeps the compiler from trimming the runtime", { ignore: ownTarget.name !== "linux-x64" }, () => {
  const megabytes = statSync(join(repoRoot, "dist/handback")).size / 1e6;
  // Untrimmed, it has about 89.
  assert.ok(megabytes < 76, `The binary has ${megabytes} MB. \`bun build --explain=trim\` names what blocks trimming.`);
});
