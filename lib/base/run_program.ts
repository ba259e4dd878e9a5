import { spawn } from "node:child_process";
import { onPath } from "./on_path.ts";
import type { Env } from "./paths.ts";

export const PROGRAM_TIMEOUT_MS = 15_000;
const MAX_OUTPUT_CHARS = 64 * 1024;

export interface Outcome {
  stdout: string;
  stderr: string;
  /** Why it did not succeed, such as "exit 127". */
  failure?: string;
}

/** npm puts a host on Windows' PATH as a `.cmd` file, which only `cmd` can start. */
export function startable(program: string, args: string[], env: Env): [string, string[]] {
  return /\.cmd$/i.test(program) ? [env.ComSpec ?? "cmd.exe", ["/d", "/c", program, ...args]] : [program, args];
}

/** Not spawnSync: Deno's loses the status and output of a program that exits without reading its input. */
export function runProgram(
  program: string,
  args: string[],
  env: Env,
  { cwd, input = "", timeoutMs = PROGRAM_TIMEOUT_MS }: { cwd?: string; input?: string; timeoutMs?: number } = {},
): Promise<Outcome> {
  return new Promise((resolve) => {
    const printed = { stdout: "", stderr: "" };
    const child = spawn(...startable(program, args, env), { cwd, env, windowsHide: true });
    const end = (failure?: string): void => {
      clearTimeout(timer);
      resolve({ ...printed, failure });
    };
    const timer = setTimeout(() => {
      child.kill("SIGKILL");
      // A child of the program may still hold the pipes.
      for (const stream of child.stdio) stream?.destroy();
      end(`no answer in ${timeoutMs / 1000} s`);
    }, timeoutMs);
    child.on("error", (error) => end(error.message));
    child.on("close", (status, signal) => end(status === 0 ? undefined : signal ?? `exit ${status}`));
    for (const name of ["stdout", "stderr"] as const) {
      child[name]?.setEncoding("utf8").on("data", (text: string) => {
        if (printed[name].length < MAX_OUTPUT_CHARS) printed[name] += text;
      });
    }
    child.stdin?.on("error", () => {}).end(input);
  });
}

/** The shell that hosts run a hook's command with, and its arguments before the command. */
export function hookShell(env: Env): [string, ...string[]] | undefined {
  if (process.platform !== "win32") return ["/bin/sh", "-c"];
  const [powershell] = [...onPath("pwsh", env), ...onPath("powershell", env)];
  return powershell ? [powershell, "-NoProfile", "-NonInteractive", "-Command"] : undefined;
}
