import { readFileSync, statSync } from "node:fs";
import { isatty } from "node:tty";
import { codeOf, messageOf } from "../base/errors.ts";
import { readStdin } from "../base/stdio.ts";
import { decodeText } from "../base/decode.ts";
import { UsageError } from "./command.ts";

/** The text of `file`, or of stdin when there is none or it is `-`. `what` names it in errors. */
export function readInput(file: string | undefined, what: string, maxBytes: number): string {
  const fromStdin = file === undefined || file === "-";
  if (file === undefined && isatty(0)) throw new UsageError(`Give ${what} on stdin. \`--help\` has examples.`);
  let bytes: Buffer | undefined;
  try {
    bytes = fromStdin ? readStdin(maxBytes) : statSync(file).size > maxBytes ? undefined : readFileSync(file);
  } catch (error) {
    const cause = { ENOENT: "there is no such file", EISDIR: "it is a folder" }[codeOf(error) ?? ""] ??
      messageOf(error);
    throw new UsageError(`Cannot read ${fromStdin ? "stdin" : file}: ${cause}. Name a file that holds ${what}.`);
  }
  if (!bytes) throw new UsageError(`That is more than ${maxBytes / 1024 / 1024} MB, too large to be ${what}.`);
  return decodeText(bytes);
}
