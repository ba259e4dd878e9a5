import spawn, { type SubprocessError } from "nano-spawn";
import { messageOf } from "./errors.ts";
import { onPath } from "./on_path.ts";
import type { Env } from "./paths.ts";

export const PROGRAM_TIMEOUT_MS = 15_000;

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

/** The program sees only `env`. */
export async function runProgram(
  program: string,
  args: string[],
  env: Env,
  { cwd, input = "", timeoutMs = PROGRAM_TIMEOUT_MS }: { cwd?: string; input?: string; timeoutMs?: number } = {},
): Promise<Outcome> {
  const only = { ...Object.fromEntries(Object.keys(process.env).map((name) => [name, undefined])), ...env };
  const running = spawn(program, args, { cwd, env: only, input, windowsHide: true });
  let isLate = false;
  // Not the library's timeout: it would wait for a child of the program that still holds the pipes.
  const timer = setTimeout(async () => {
    isLate = true;
    const child = await running.nodeChildProcess;
    child.kill("SIGKILL");
    for (const stream of child.stdio) stream?.destroy();
  }, timeoutMs);
  return await running.then(({ stdout, stderr }) => ({ stdout, stderr }), (error: SubprocessError) => {
    const { stdout, stderr, signalName, exitCode, cause } = error;
    const ending = signalName ?? (exitCode ? `exit ${exitCode}` : messageOf(cause));
    return { stdout, stderr, failure: isLate ? `no answer in ${timeoutMs / 1000} s` : ending };
  }).finally(() => clearTimeout(timer));
}

/** The shell that hosts run a hook's command with, and its arguments before the command. */
export function hookShell(env: Env): [string, ...string[]] | undefined {
  if (process.platform !== "win32") return ["/bin/sh", "-c"];
  const [powershell] = [...onPath("pwsh", env), ...onPath("powershell", env)];
  return powershell ? [powershell, "-NoProfile", "-NonInteractive", "-Command"] : undefined;
}
