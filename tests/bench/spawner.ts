// Starts and times programs, one JSON line in and one out. Compiled with Bun, whose spawn is cheap:
// a costly spawn would be added to both sides of every ratio and flatter it.
import { readFileSync } from "node:fs";

for await (const line of console) {
  if (!line) continue;
  const { argv, env, cwd, inputFile } = JSON.parse(line);
  const options = { cwd, env, stdin: readFileSync(inputFile), stdout: "pipe", stderr: "pipe" };
  const started = performance.now();
  const { exitCode, stdout, stderr } = Bun.spawnSync(argv, options);
  const ms = performance.now() - started;
  console.log(JSON.stringify({ ms, status: exitCode, stdout: String(stdout), stderr: String(stderr) }));
}
