// This host has no command hooks, so this plugin starts handback for each event and carries out its reply.
// It imports only what is built in. If handback is missing or fails, it does nothing.
import { spawn, spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

const [PROGRAM, ...ARGS]: [string, ...string[]] = ["handback", "hook", "HOST"];
const TIMEOUT_MS = 30_000;

// deno-lint-ignore no-explicit-any
export type Json = any;

/** With `waits`, the reply is the user's answer to a request, whenever that comes. */
export function runHook(payload: Json, variables: object, waits: boolean = false): Promise<Json> {
  return new Promise<Json>((resolve) => {
    const child = spawn(PROGRAM, waits ? [...ARGS, "--wait"] : ARGS, {
      ...optionsFor(payload, variables),
      stdio: ["pipe", "pipe", "ignore"],
      timeout: waits ? undefined : TIMEOUT_MS,
    });
    let output = "";
    child.on("error", () => resolve({})).on("close", () => resolve(replyIn(output)));
    child.stdout.setEncoding("utf8").on("data", (text) => output += text);
    child.stdin.on("error", () => {}).end(JSON.stringify(payload));
  }).catch(() => ({}));
}

export function runHookSync(payload: Json, variables: object): Json {
  const options = { ...optionsFor(payload, variables), input: JSON.stringify(payload), timeout: TIMEOUT_MS };
  return replyIn(String(spawnSync(PROGRAM, ARGS, options).stdout));
}

/** Hosts do not wait for every handler, so this keeps steps in order. One that fails decides nothing. */
export function newQueue(): (step: () => unknown) => Promise<Json> {
  let last: Promise<unknown> = Promise.resolve();
  return (step) => last = last.then(async () => await step() ?? {}).catch(() => ({}));
}

/** A host's first, quick retries of a request are no news. After those, the agent is stuck. */
export function isStalled(attempt: number, delayMs: number): boolean {
  return attempt >= 3 || delayMs >= 30_000;
}

/** The paths of the `file:` addresses among these. */
export function pathsOf(addresses: (string | undefined)[]): string[] {
  return addresses.flatMap((address) => address?.startsWith("file:") ? fileURLToPath(address) : []);
}

/** The files whose text a host has put in a prompt. */
export function filesQuotedIn(prompt: string): string[] {
  return Array.from(prompt.matchAll(/<file name="(.+)">$/gm), ([, name]) => name!);
}

/** For a host that cannot say why it refuses a prompt, which then goes without its files. */
export function leftOut(files: string[]): string {
  return `handback: No file was attached, because one holds a secret. Reading them masks it: ${files.join(", ")}`;
}

function optionsFor({ cwd }: Json, variables: object): object {
  return { cwd, env: { ...process.env, ...variables }, windowsHide: true };
}

function replyIn(output: string): Json {
  try {
    return JSON.parse(output) ?? {};
  } catch {
    return {};
  }
}
