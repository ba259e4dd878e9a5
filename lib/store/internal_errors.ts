// Our own errors go in a plain file, because the store may be their cause.
import { appendFileSync, existsSync, mkdirSync, readFileSync, renameSync, statSync } from "node:fs";
import { join } from "node:path";
import { writeAll } from "../base/stdio.ts";
import { oneLine } from "../base/printable.ts";

const DAY_MS = 24 * 3600 * 1000;
const MAX_FILE_BYTES = 128 * 1024;

export interface InternalError {
  at: number;
  host: string;
  message: string;
}

function errorsFile(dir: string): string {
  return join(dir, "faults.jsonl");
}

/** Never throws. Where nothing can be written, the error goes to stderr, which hosts keep in their debug output. */
export function recordInternalError(dir: string, { at, host, message }: InternalError): void {
  const error: InternalError = { at, host: oneLine(host, 40), message: oneLine(message, 500) };
  const file = errorsFile(dir);
  try {
    mkdirSync(dir, { recursive: true, mode: 0o700 });
    if ((statSync(file, { throwIfNoEntry: false })?.size ?? 0) > MAX_FILE_BYTES) renameSync(file, `${file}.old`);
    appendFileSync(file, `${JSON.stringify(error)}\n`, { mode: 0o600 });
  } catch {
    writeAll(2, `handback: ${error.message}\n`);
  }
}

/** The errors of the last day, oldest first. */
export function recentInternalErrors(dir: string, now: number): InternalError[] {
  const files = [`${errorsFile(dir)}.old`, errorsFile(dir)].filter((file) => existsSync(file));
  return files.flatMap((file) => readFileSync(file, "utf8").split("\n")).flatMap((line): InternalError[] => {
    try {
      return [JSON.parse(line)];
    } catch {
      return []; // A full disk cuts a line short.
    }
  }).filter((error) => now - error.at < DAY_MS);
}
