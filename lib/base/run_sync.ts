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
  /** What it wrote to stderr. */
  complaint: string;
  error?: Error;
}

/** Runs a program to its end, alike under Bun and Deno. */
export function runSync(
  program: string,
  args: readonly string[],
  { timeoutMs, env, ...options }: RunOptions,
): RunResult {
  if (Buffer.byteLength(options.input ?? "") > MAX_INPUT_BYTES) {
    throw new Error(`the input for ${program} is longer than ${MAX_INPUT_BYTES} bytes`);
  }
  const start = process.versions.deno ? exactlyInDeno(program, args, env) : { program, args, env };
  const { status, stdout, stderr, error } = childProcessModule().spawnSync(start.program, start.args, {
    ...options,
    env: start.env,
    stdio: [options.input === undefined ? "ignore" : "pipe", "pipe", "pipe"],
    timeout: timeoutMs,
    killSignal: "SIGKILL",
    windowsHide: true,
  });
  return { output: status === 0 ? stdout : undefined, complaint: status === 0 ? "" : stderr?.toString() ?? "", error };
}

/** Deno's spawnSync adds this process's variables to `env`. They are unset on the way, or on Windows emptied. */
function exactlyInDeno(
  program: string,
  args: readonly string[],
  env: Env,
): { program: string; args: readonly string[]; env: Env } {
  const others = Object.keys(process.env).filter((name) => env[name] === undefined && !name.includes("="));
  if (process.platform === "win32") {
    const given = new Set(Object.keys(env).map((name) => name.toUpperCase()));
    const emptied = others.filter((name) => !given.has(name.toUpperCase())).map((name) => [name, ""]);
    return { program, args, env: { ...Object.fromEntries(emptied), ...env } };
  }
  if (others.length === 0) return { program, args, env };
  return { program: "/usr/bin/env", args: [...others.flatMap((name) => ["-u", name]), program, ...args], env };
}
