import { closeSync, openSync, readSync } from "node:fs";
import { decoderFor } from "../base/decode.ts";
import { awaitStdinInput } from "./input.ts";

const CHUNK_BYTES = 256 * 1024;
/** No line of a log comes near this, and a file without line ends must not fill the memory. */
const MAX_LINE_CHARS = 64 * 1024 * 1024;
const MAX_STDIN_BYTES = 256 * 1024 * 1024;

export async function pipedLines(): Promise<string[]> {
  const text = await awaitStdinInput("a piped export", MAX_STDIN_BYTES);
  return text === "" ? [] : text.replace(/\n$/, "").split("\n").map(withoutReturn);
}

/** The lines of an export of any size. Undoes what transit adds: CRLF, a byte order mark, UTF-16. */
export function* exportedLines(file: string): Generator<string> {
  const fd = openSync(file, "r");
  try {
    const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
    let decoder: TextDecoder | undefined;
    let rest = "";
    for (let size = readSync(fd, chunk); size > 0 && rest.length < MAX_LINE_CHARS; size = readSync(fd, chunk)) {
      decoder ??= decoderFor(chunk.subarray(0, size));
      const lines = decoder.decode(chunk.subarray(0, size), { stream: true }).split("\n");
      lines[0] = rest + lines[0];
      rest = lines.pop()!;
      yield* lines.map(withoutReturn);
    }
    rest += decoder?.decode() ?? "";
    if (rest !== "") yield withoutReturn(rest);
  } finally {
    closeSync(fd);
  }
}

function withoutReturn(line: string): string {
  return line.endsWith("\r") ? line.slice(0, -1) : line;
}
