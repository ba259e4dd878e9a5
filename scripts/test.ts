// The whole test command: `deno task test`, or some suites of it, as in `deno task test unit blackbox`.
import { spawnSync } from "node:child_process";
import { repoRoot } from "./bun.ts";

const TEST: readonly string[] = ["test", "-A", "--no-check", "--parallel"];

const suites: Record<string, () => void> = {
  unit: () => deno([...TEST, "tests/unit"]),
  blackbox: () => deno([...TEST, "tests/blackbox"]),
  "blackbox-deno": () => deno([...TEST, "tests/blackbox"], { HANDBACK_TEST_TARGET: "deno" }),
  stress: () => deno([...TEST, "tests/stress"]),
  release: () => deno([...TEST, "tests/release"]),
  hosts: () => {
    deno(["task", "hosts"]);
    deno([...TEST, "tests/hosts"]);
  },
};

function deno(args: string[], env: Record<string, string> = {}): void {
  const { status } = spawnSync(process.execPath, args, {
    cwd: repoRoot,
    stdio: "inherit",
    env: { ...process.env, ...process.env.CI && { HANDBACK_TEST_EVERY_TOOL: "1" }, ...env },
  });
  if (status !== 0) process.exit(status ?? 1);
}

const asked: string[] = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(suites);
const unknown: string | undefined = asked.find((name) => !Object.hasOwn(suites, name));
if (unknown) {
  console.error(`There is no suite "${unknown}". The suites: ${Object.keys(suites).join(", ")}.`);
  process.exit(2);
}
deno(["task", "build"]);
for (const name of asked) {
  console.log(`\n== ${name}`);
  suites[name]!();
}
