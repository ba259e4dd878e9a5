import type { SpawnSyncOptions } from "node:child_process";
import { childProcessModule } from "./lazy_modules.ts";
import type { Env } from "./paths.ts";

/** Deno writes all input before it reads any output, past any timeout. Every system's pipe holds this much. */
export const MAX_INPUT_BYTES = 4096;

export interface RunOptions extends Pick<SpawnSyncOptions, "cwd" | "maxBuffer"> {
  /** All that the program sees. */
  env: Env;
  timeoutMs: number;
  input?: string;
}

export interface RunResult {
  /** Undefined unless the program exited 0. */
  output?: Buffer;
  error?: Error;
}

/** Runs a program to its end, alike under Bun and Deno. */
export function runSync(
  program: string,
  args: readonly string[],
  { timeoutMs, ...options }: RunOptions,
): RunResult {
  if (Buffer.byteLength(options.input ?? "") > MAX_INPUT_BYTES) {
    throw new Error(`the input for ${program} is longer than ${MAX_INPUT_BYTES} bytes`);
  }
  const { spawnSync } = childProcessModule();
  const { status, stdout, error } = withOnly(options.env, () =>
    spawnSync(program, args, {
      ...options,
      stdio: [options.input === undefined ? "ignore" : "pipe", "pipe", "ignore"],
      timeout: timeoutMs,
      killSignal: "SIGKILL",
      windowsHide: true,
    }));
  return { output: status === 0 ? stdout : undefined, error };
}

/** Deno's spawnSync adds this process's variables to those that it is given, so the others are put away meanwhile. */
export function withOnly<T>(env: Env, start: () => T): T {
  if (!process.versions.deno) return start();
  const others = Object.entries(process.env).filter(([name]) => env[name] === undefined && !name.includes("="));
  for (const [name] of others) delete process.env[name];
  try {
    return start();
  } finally {
    Object.assign(process.env, Object.fromEntries(others));
  }
}
