import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { runProgram } from "../../lib/base/run_program.ts";
import { readObjects } from "../../lib/git/history.ts";
import { MAX_INPUT_BYTES, runSync } from "../../lib/base/run_sync.ts";
import { repoRoot } from "../../scripts/bun.ts";
import { isWindows, Sandbox } from "../support/sandbox.ts";

const posix = { ignore: isWindows };
const sh = (script, options) => runProgram("/bin/sh", ["-c", script], {}, options);

Deno.test("a program that leaves its input unread still gives its status and output", posix, async () => {
  // More than a pipe holds, so the write always fails.
  const outcome = await sh("echo out; echo err >&2; exit 127", { input: "x".repeat(1 << 20) });
  assert.deepEqual(outcome, { stdout: "out", stderr: "err", failure: "exit 127" });
});

Deno.test("a program that is missing, killed or silent is a failure with a cause", posix, async () => {
  assert.match((await runProgram("/nowhere/program", [], {})).failure, /ENOENT/);
  assert.equal((await sh("kill -TERM $$")).failure, "SIGTERM");
  assert.equal((await sh("exec /bin/sleep 30", { timeoutMs: 50 })).failure, "no answer in 0.05 s");
});

Deno.test("a program sees only the variables that it is given", posix, () => {
  const { output } = runSync("/usr/bin/env", [], { env: { GIVEN: "1" }, timeoutMs: 30_000 });
  assert.equal(output.toString(), "GIVEN=1\n");
});

Deno.test("input that could deadlock is refused", () => {
  const input = "x".repeat(MAX_INPUT_BYTES + 1);
  assert.throws(() => runSync("cat", [], { env: {}, timeoutMs: 1, input }), /longer than 4096 bytes/);
});

Deno.test("git is given any number of objects, and never the host's GIT_DIR", posix, () => {
  using box = new Sandbox();
  box.initRepo(Object.fromEntries(Array.from({ length: 200 }, (_, n) => [`${n}.txt`, `${n}\n`.repeat(1000)])));
  const ids = box.git("ls-files", "-s").trim().split("\n").map((line) => line.split(" ")[1]);
  assert.equal(new Set(readObjects(box.project, ids, box.env).values()).size, 200);

  // In a process of its own, because the test files share this one's variables.
  const script = `
    import { runGit } from "./lib/git/run_git.ts";
    process.stdout.write(runGit(${JSON.stringify(box.project)}, ["rev-parse", "--git-dir"], process.env));`;
  const env = { ...process.env, GIT_DIR: box.path("elsewhere") };
  assert.equal(execFileSync(process.execPath, ["eval", script], { cwd: repoRoot, env, encoding: "utf8" }), ".git\n");
});
