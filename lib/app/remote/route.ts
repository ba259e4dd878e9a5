// Runs `handback remote` in another process: here, or on another machine through the user's own OpenSSH.
import { execFile } from "node:child_process";
import type { Env } from "../../base/paths.ts";
import { oneLine } from "../../base/printable.ts";

const MAX_OUTPUT_BYTES = 64 * 1024 * 1024;
/** Where our installer and Homebrew put programs. A shell that ssh starts often has none of these on its PATH. */
const MORE_PATH = "$HOME/.local/bin:/opt/homebrew/bin:/usr/local/bin:/home/linuxbrew/.linuxbrew/bin";

export interface Route {
  /** Null for this one. */
  machine: string | null;
  command: string[];
  env?: Env;
}

export function overSsh(machine: string): Route {
  const options = ["-T", "-o", "BatchMode=yes", "-o", "ClearAllForwardings=yes"];
  return { machine, command: sshCommand(machine, options, "exec handback remote") };
}

/** It reads the same in every login shell, so `script` must have no single quote. No text of the user's belongs in it. */
export function sshCommand(machine: string, options: string[], script: string): string[] {
  // With a RemoteCommand in the user's config, ssh would refuse ours.
  return [
    "ssh",
    ...options,
    "-o",
    "RemoteCommand=none",
    "--",
    machine,
    `sh -c 'export PATH="$PATH:${MORE_PATH}"; ${script}'`,
  ];
}

/** A sentence about another machine starts with its name. */
export function said({ machine }: Route, sentence: string): string {
  return machine ? `${machine}: ${sentence}` : sentence.replace(/^[a-z]/, (letter) => letter.toUpperCase());
}

/** Rejects with a sentence for the user unless handback itself has answered. */
export function runThrough(
  route: Route,
  request: { operation: string; input: unknown },
  timeout: number,
  signal?: AbortSignal,
): Promise<{ stdout: string; stderr: string }> {
  const [program = "", ...args] = route.command;
  const options = { env: route.env, maxBuffer: MAX_OUTPUT_BYTES, signal, windowsHide: true };
  return new Promise((resolve, reject) => {
    const fail = (why: string): void => reject(new Error(said(route, `${why}.`)));
    const child = execFile(program, args, options, (error, stdout, stderr) => {
      clearTimeout(timer);
      const status = error?.code ?? (error ? "signal" : 0);
      if (status === "ENOENT") return fail(`${program} is not on PATH here`);
      if (status === 127) return fail("handback is not on the PATH that ssh gives there");
      if (status === 0 || status === 1 || status === 2) return resolve({ stdout, stderr });
      fail(`no answer (${oneLine(stderr.trim().split("\n").at(-1) || `${program} ended with ${status}`, 160)})`);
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
