import { closeSync, openSync } from "node:fs";
import { decoderFor } from "../base/decode.ts";
import { readChunk } from "../base/stdio.ts";

const CHUNK_BYTES = 256 * 1024;
/** No line of a log comes near this, and a file without line ends must not fill the memory. */
const MAX_LINE_CHARS = 64 * 1024 * 1024;

/** The lines of an export, from stdin for `-`. Undoes what transit adds: CRLF, a byte order mark, UTF-16. */
export function* exportedLines(file: string): Generator<string> {
  const fd = file === "-" ? 0 : openSync(file, "r");
  try {
    const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
    let decoder: TextDecoder | undefined;
    let rest = "";
    for (let size = readChunk(fd, chunk); size > 0 && rest.length < MAX_LINE_CHARS; size = readChunk(fd, chunk)) {
      decoder ??= decoderFor(chunk.subarray(0, size));
      const lines = decoder.decode(chunk.subarray(0, size), { stream: true }).split("\n");
      lines[0] = rest + lines[0];
      rest = lines.pop()!;
      yield* lines.map(withoutReturn);
    }
    rest += decoder?.decode() ?? "";
    if (rest !== "") yield withoutReturn(rest);
  } finally {
    if (fd !== 0) closeSync(fd);
  }
}

function withoutReturn(line: string): string {
  return line.endsWith("\r") ? line.slice(0, -1) : line;
}
