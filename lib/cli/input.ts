import { readFileSync, statSync } from "node:fs";
import { isatty } from "node:tty";
import { decodeText } from "../base/decode.ts";
import { codeOf, messageOf } from "../base/errors.ts";
import { readStdinWithin } from "../base/timed_stdio.ts";
import { UsageError } from "./command.ts";
import { printError } from "./output.ts";

const PATIENCE_MS = 3000;
const DAY_MS = 24 * 3600 * 1000;

/** `what` names the text in errors. */
export function readFileInput(file: string, what: string, maxBytes: number): string {
  let bytes: Buffer | undefined;
  try {
    bytes = statSync(file).size > maxBytes ? undefined : readFileSync(file);
  } catch (error) {
    throw unreadable(file, what, error);
  }
  if (!bytes) throw tooLarge(what, maxBytes);
  return decodeText(bytes);
}

/** A text that is at hand, so that a silent stdin is a mistake. */
export async function readStdinInput(what: string, maxBytes: number, patienceMs = PATIENCE_MS): Promise<string> {
  const { bytes, end } = await readStdinWithin(patienceMs, maxBytes).catch((error) => {
    throw unreadable("stdin", what, error);
  });
  if (end === "too-large") throw tooLarge(what, maxBytes);
  if (end === "timed-out") throw new UsageError(`stdin stayed open and silent. Give ${what} there, and close it.`);
  return decodeText(bytes);
}

/** A text that a program may take minutes to write, as an agent does. */
export async function awaitStdinInput(what: string, maxBytes: number): Promise<string> {
  const notice = setTimeout(() => printError(`handback: Waiting for ${what} on stdin, until it closes.`), PATIENCE_MS);
  try {
    return await readStdinInput(what, maxBytes, DAY_MS);
  } finally {
    clearTimeout(notice);
  }
}

export function refuseTerminalInput(what: string): void {
  if (isatty(0)) throw new UsageError(`Give ${what} on stdin. \`--help\` has examples.`);
}

function unreadable(name: string, what: string, error: unknown): UsageError {
  const cause = { ENOENT: "there is no such file", EISDIR: "it is a folder" }[codeOf(error) ?? ""] ?? messageOf(error);
  return new UsageError(`Cannot read ${name}: ${cause}. Name a file that holds ${what}.`);
}

function tooLarge(what: string, maxBytes: number): UsageError {
  return new UsageError(`That is more than ${maxBytes / 1024 / 1024} MB, too large to be ${what}.`);
}
