// The test command: `deno task test`, or the suites that it is given, as in `deno task test unit blackbox`.
import { spawnSync } from "node:child_process";
import { repoRoot } from "./bun.ts";

const TEST: readonly string[] = ["test", "-A", "--no-check", "--parallel"];
/** A real host's terminal can drop a key on a busy machine. The summary names a test that needed another try. */
const IN_REAL_HOSTS: readonly string[] = [...TEST, "--retry=2"];

const suites: Record<string, () => void> = {
  unit: () => deno([...TEST, "tests/unit"]),
  blackbox: () => deno([...TEST, "tests/blackbox"]),
  stress: () => deno([...TEST, "tests/stress"]),
  release: () => deno([...TEST, "tests/release"]),
  hosts: () => inHosts(["claude", "codex"]),
};

/** These run only when named, so that the others take under ten minutes. */
const furtherSuites: Record<string, () => void> = {
  "blackbox-deno": () => deno([...TEST, "tests/blackbox"], { HANDBACK_TEST_TARGET: "deno" }),
  "more-hosts": () => {
    const names = ["copilot", "gemini", "opencode", "opencode2", "pi", "qwen"];
    inHosts(names, ["--filter", `/^(?:interactive )?(?:${names.join("|")})[:,]/`]);
  },
  "page": () => {
    deno(["task", "hosts"]);
    deno([...IN_REAL_HOSTS, "tests/page"]);
  },
  "older-hosts": () => deno([...TEST, "tests/older"]),
};

function inHosts(names: string[], flags: string[] = []): void {
  deno(["task", "hosts"]);
  deno([...IN_REAL_HOSTS, ...flags, "tests/hosts"], { HANDBACK_TEST_HOSTS: names.join() });
}

function deno(args: string[], env: Record<string, string> = {}): void {
  const { status } = spawnSync(process.execPath, args, {
    cwd: repoRoot,
    stdio: "inherit",
    env: { ...process.env, ...process.env.CI && { HANDBACK_TEST_EVERY_TOOL: "1" }, ...env },
  });
  if (status !== 0) process.exit(status ?? 1);
}

const asked: string[] = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(suites);
const all: Record<string, () => void> = { ...suites, ...furtherSuites };
const unknown: string | undefined = asked.find((name) => !Object.hasOwn(all, name));
if (unknown) {
  console.error(`There is no suite "${unknown}". The suites: ${Object.keys(all).join(", ")}.`);
  process.exit(2);
}
deno(["task", "build"]);
for (const name of asked) {
  console.log(`\n== ${name}`);
  all[name]!();
}
