import { writeSync } from "node:fs";
import { codeOf, messageOf } from "./errors.ts";

/** Writes all of `text`. A reader that has gone (`| head`) is no error, and a slow one (`| less`) is waited for. */
export function writeAll(fd: 1 | 2, text: string | Buffer): void {
  const bytes = typeof text === "string" ? Buffer.from(text) : text;
  for (let done = 0; done < bytes.length;) {
    try {
      done += writeSync(fd, bytes, done);
    } catch (error) {
      if (codeOf(error) === "EAGAIN") pause(1);
      // A failure of stderr has nowhere to be told.
      else if (codeOf(error) === "EPIPE" || fd === 2) return;
      else {throw new Error(
          `Cannot write the output: ${codeOf(error) === "ENOSPC" ? "the disk is full" : messageOf(error)}.`,
        );}
    }
  }
}

export function pause(ms: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}
