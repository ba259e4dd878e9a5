// Runs handback on another machine, through the user's own OpenSSH.
import { execFile } from "node:child_process";
import { messageOf } from "../../base/errors.ts";
import { oneLine } from "../../base/printable.ts";

/** For a list, which must not wait for one slow machine. */
export const LIST_MS = 3000;
const COMMAND_MS = 30_000;
const MAX_OUTPUT_BYTES = 64 * 1024 * 1024;
/** The same in every login shell. The request goes on stdin, so that no shell reads the user's text. */
const REMOTE_COMMAND = `sh -c 'PATH="$PATH:$HOME/.local/bin:/opt/homebrew/bin:/usr/local/bin" exec handback remote'`;

export type RemoteRequest = { operation: string; input: unknown };

export interface RemoteOutput {
  status: 0 | 1 | 2;
  stdout: Buffer;
  stderr: string;
}

/** Rejects with a sentence for the user unless handback itself has answered. */
export function runOn(
  machine: string,
  request: RemoteRequest,
  timeout: number = COMMAND_MS,
  signal?: AbortSignal,
): Promise<RemoteOutput> {
  const args = ["-T", "-o", "BatchMode=yes", "-o", "ClearAllForwardings=yes", "--", machine, REMOTE_COMMAND];
  const options = { encoding: "buffer", maxBuffer: MAX_OUTPUT_BYTES, signal, windowsHide: true } as const;
  return new Promise((resolve, reject) => {
    const fail = (why: string): void => reject(new Error(`${machine}: ${why}.`));
    const child = execFile("ssh", args, options, (error, stdout, complaint) => {
      clearTimeout(timer);
      const [status, stderr] = [error?.code ?? (error ? "signal" : 0), complaint.toString()];
      if (status === "ENOENT") return fail("ssh is not on PATH here");
      if (status === 127) return fail("handback is not on the PATH that ssh gives there");
      if (status === 0 || status === 1 || status === 2) return resolve({ status, stdout, stderr });
      fail(`no answer (${oneLine(stderr.trim().split("\n").at(-1) || `ssh ended with ${status}`, 160)})`);
    });
    // Not the call's own timeout: a proxy that ssh has started may hold the pipes open.
    const timer = setTimeout(() => {
      fail(`no answer in ${timeout / 1000} s`);
      child.kill();
      for (const stream of child.stdio) stream?.destroy();
    }, timeout);
    child.stdin!.on("error", () => {}).end(JSON.stringify(request));
  });
}

export async function askAll<T>(
  machines: readonly string[],
  ask: (machine: string) => Promise<T[]>,
): Promise<{ found: T[]; missing: string[] }> {
  const results = await Promise.allSettled(machines.map((machine) => ask(machine)));
  return {
    found: results.flatMap((result) => result.status === "fulfilled" ? result.value : []),
    missing: results.flatMap((result) => result.status === "rejected" ? oneLine(messageOf(result.reason), 400) : []),
  };
}
