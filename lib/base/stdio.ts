import { readSync, writeSync } from "node:fs";
import { codeOf } from "./errors.ts";

/** Enough for most events. */
const FIRST_BYTES = 16 * 1024;

/** All of stdin, or undefined when it holds more than `maxBytes`. The excess is drained so the writer sees no EPIPE. */
export function readStdin(maxBytes: number): Buffer | undefined {
  let buffer = Buffer.allocUnsafe(FIRST_BYTES);
  let total = 0;
  for (;;) {
    if (total === buffer.length && total <= maxBytes) {
      buffer = Buffer.concat([buffer], Math.min(total * 4, maxBytes + 1));
    }
    const size = readChunk(0, total > maxBytes ? buffer : buffer.subarray(total));
    if (size === 0) return total > maxBytes ? undefined : buffer.subarray(0, total);
    total += size;
  }
}

/** Writes all of `text` to stdout or stderr. A reader that has gone (`| head`) is no error. */
export function writeAll(fd: 1 | 2, text: string | Buffer): void {
  const bytes = typeof text === "string" ? Buffer.from(text) : text;
  for (let done = 0; done < bytes.length;) {
    try {
      done += writeSync(fd, bytes, done);
    } catch (error) {
      if (codeOf(error) === "EPIPE") return;
      if (codeOf(error) !== "EAGAIN") throw error;
      pause(1);
    }
  }
}

export function pause(ms: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}

/** Returns the number of bytes read, 0 at the end. */
export function readChunk(fd: number, into: Buffer): number {
  for (;;) {
    try {
      return readSync(fd, into, 0, into.length, null);
    } catch (error) {
      // Windows ends a pipe with an error, and a host may hand us a non-blocking one.
      if (codeOf(error) === "EOF") return 0;
      if (codeOf(error) !== "EAGAIN") throw error;
      pause(1);
    }
  }
}
