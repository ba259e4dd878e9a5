// For a peer that is a program and may hang. A blocking call cannot be given up, so these run on another thread, unless
// the descriptor never blocks.
import { read, readSync, write, writeSync } from "node:fs";
import { codeOf } from "./errors.ts";
import { makeNonblocking } from "./nonblocking.ts";
import { pause } from "./stdio.ts";

/** Enough for most events. */
const FIRST_BYTES = 16 * 1024;
/** This much of an input that is too large is drained, so that its writer sees no EPIPE. It may have no end. */
const DRAINED_BYTES = 128 * 1024 * 1024;

export interface Received {
  bytes: Buffer;
  end: "closed" | "whole" | "too-large" | "timed-out";
}

let abandoned = false;
/** Whether a call on stdin, and one on stdout, returns at once. */
let neverBlocks: readonly boolean[] = [false, false];

/** For a process whose stdin and stdout are its alone. It spares the threads, which take a sixth of a short run. */
export function ownStdio(): void {
  neverBlocks = [makeNonblocking(0), makeNonblocking(1)];
}

/** Reads stdin until it closes, `isWhole` says that no more is needed, or nothing has come for `ms`. */
export async function readStdinWithin(
  ms: number,
  maxBytes: number,
  isWhole: (bytes: Buffer) => boolean = () => false,
): Promise<Received> {
  let buffer = Buffer.allocUnsafe(FIRST_BYTES);
  let total = 0;
  for (;;) {
    if (total === buffer.length && total <= maxBytes) {
      // Memory that is never written costs nothing.
      const first = buffer;
      buffer = Buffer.allocUnsafe(maxBytes + 1);
      first.copy(buffer);
    }
    const into = total > maxBytes ? buffer : buffer.subarray(total);
    const size = neverBlocks[0]
      ? retryWithin(ms, () => readSync(0, into, 0, into.length, null))
      : await callWithin(ms, (done) => read(0, into, 0, into.length, null, done));
    total += size ?? 0;
    const bytes = buffer.subarray(0, total);
    if (total > maxBytes) {
      if (!size || total > DRAINED_BYTES) return { bytes, end: "too-large" };
    } else if (!size) return { bytes, end: size === 0 ? "closed" : "timed-out" };
    else if (isWhole(bytes)) return { bytes, end: "whole" };
  }
}

/** False when the reader has taken nothing for `ms`. */
export async function writeStdoutWithin(ms: number, text: string): Promise<boolean> {
  const bytes = Buffer.from(text);
  for (let sent = 0; sent < bytes.length;) {
    const size = neverBlocks[1]
      ? retryWithin(ms, () => writeSync(1, bytes, sent))
      : await callWithin(ms, (done) => write(1, bytes, sent, bytes.length - sent, null, done));
    if (size === undefined) return false;
    sent += size;
  }
  return true;
}

/** A call that was given up on still blocks its thread, which would keep the process alive. */
export function exitIfAbandoned(): void {
  if (abandoned) process.exit();
}

/** As `callWithin`, for a call that never blocks. The pauses start short, since a long input comes in many pieces. */
function retryWithin(ms: number, call: () => number): number | undefined {
  const start = performance.now();
  for (let waited = 0; waited < ms; waited = performance.now() - start) {
    try {
      return call();
    } catch (error) {
      if (codeOf(error) !== "EAGAIN") throw error;
      pause(Math.min(0.05 + waited / 10, 5));
    }
  }
  return undefined;
}

type Done = (error: Error | null, size: number) => void;

/** The bytes that one read or write moved, or undefined when the time is up. */
async function callWithin(ms: number, start: (done: Done) => void): Promise<number | undefined> {
  const deadline = performance.now() + ms;
  while (performance.now() < deadline) {
    let timer: ReturnType<typeof setTimeout> | undefined;
    try {
      return await new Promise<number | undefined>((resolve, reject) => {
        timer = setTimeout(() => (abandoned = true, resolve(undefined)), deadline - performance.now());
        start((error, size) => error ? reject(error) : resolve(size));
      });
    } catch (error) {
      // Windows ends a pipe with an error, and a host may hand us a non-blocking one.
      if (codeOf(error) === "EOF") return 0;
      if (codeOf(error) !== "EAGAIN") throw error;
    } finally {
      clearTimeout(timer);
    }
    await new Promise((resolve) => setTimeout(resolve, 1));
  }
  return undefined;
}
