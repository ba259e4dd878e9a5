import { spawnSync, type SpawnSyncReturns } from "node:child_process";
import { onPath } from "../../lib/system/on_path.ts";
import type { Env } from "../../lib/system/paths.ts";

export const PROGRAM_TIMEOUT_MS = 15_000;

/** npm puts a host on Windows' PATH as a `.cmd` file, which only `cmd` can start. */
export function startable(program: string, args: string[], env: Env): [string, string[]] {
  return /\.cmd$/i.test(program) ? [env.ComSpec ?? "cmd.exe", ["/d", "/c", program, ...args]] : [program, args];
}

export function runProgram(
  program: string,
  args: string[],
  env: Env,
  options: { cwd?: string; input?: string } = {},
): SpawnSyncReturns<string> {
  return spawnSync(...startable(program, args, env), {
    input: "",
    ...options,
    env,
    encoding: "utf8",
    timeout: PROGRAM_TIMEOUT_MS,
    killSignal: "SIGKILL",
  });
}

/** The shell that hosts run a hook's command with, and its arguments before the command. */
export function hookShell(env: Env): [string, ...string[]] | undefined {
  if (process.platform !== "win32") return ["/bin/sh", "-c"];
  const [powershell] = [...onPath("pwsh", env), ...onPath("powershell", env)];
  return powershell ? [powershell, "-NoProfile", "-NonInteractive", "-Command"] : undefined;
}
