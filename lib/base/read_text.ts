import { readFileSync, statSync } from "node:fs";
import { decodeText } from "./decode.ts";

/** The text of a file that a person saved. Undefined when there is none. Throws why it cannot be read. */
export function readText(file: string, maxBytes: number): string | undefined {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) return undefined;
  // A cloned project can link to a pipe, a device or a kernel file of size 0, and reading those may never end.
  if (!stats.isFile()) throw new Error("it is not a regular file");
  if (stats.size > maxBytes) throw new Error(`it is larger than ${maxBytes / 1024} KB`);
  return stats.size === 0 ? "" : decodeText(readFileSync(file));
}
