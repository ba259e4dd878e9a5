// Our own faults go in a plain file, because the store may be the fault.
import { appendFileSync, existsSync, mkdirSync, readFileSync, renameSync, statSync } from "node:fs";
import { join } from "node:path";
import { writeAll } from "../base/stdio.ts";
import { oneLine } from "../base/printable.ts";

const DAY_MS = 24 * 3600 * 1000;
const MAX_FILE_BYTES = 128 * 1024;

export interface HookFault {
  at: number;
  host: string;
  message: string;
}

function faultsFile(dir: string): string {
  return join(dir, "faults.jsonl");
}

/** Never throws. Where nothing can be written, the fault goes to stderr, which hosts keep in their debug output. */
export function recordFault(dir: string, { at, host, message }: HookFault): void {
  const fault: HookFault = { at, host: oneLine(host, 40), message: oneLine(message, 500) };
  const file = faultsFile(dir);
  try {
    mkdirSync(dir, { recursive: true, mode: 0o700 });
    if ((statSync(file, { throwIfNoEntry: false })?.size ?? 0) > MAX_FILE_BYTES) renameSync(file, `${file}.old`);
    appendFileSync(file, `${JSON.stringify(fault)}\n`, { mode: 0o600 });
  } catch {
    writeAll(2, `handback: ${fault.message}\n`);
  }
}

/** The faults of the last day, oldest first. */
export function recentFaults(dir: string, now: number): HookFault[] {
  const files = [`${faultsFile(dir)}.old`, faultsFile(dir)].filter((file) => existsSync(file));
  return files.flatMap((file) => readFileSync(file, "utf8").split("\n")).flatMap((line): HookFault[] => {
    try {
      return [JSON.parse(line)];
    } catch {
      return []; // A full disk cuts a line short.
    }
  }).filter((fault) => now - fault.at < DAY_MS);
}
