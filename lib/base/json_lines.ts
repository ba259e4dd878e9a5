import { closeSync, constants, existsSync, fstatSync, openSync, readSync } from "node:fs";

const CHUNK_BYTES = 64 * 1024;
/** A transcript can be gigabytes long. No search goes further back than this. */
const TAIL_BYTES = 8 * 1024 * 1024;
const HEAD_BYTES = 512 * 1024;
const NEWLINE = 0x0a;

/**
 * The lines of a JSON Lines file that contain `needle`, parsed, last first. A missing file has none, and a line that
 * is still being written is skipped.
 */
export function* linesFromEnd(file: string, needle: string, maxBytes: number = TAIL_BYTES): Generator<unknown> {
  const fd = open(file);
  if (fd === undefined) return;
  try {
    const { size } = fstatSync(fd);
    const floor = Math.max(0, size - maxBytes);
    let pieces: Buffer[] = [];
    for (let end = size; end > floor; end -= CHUNK_BYTES) {
      const start = Math.max(floor, end - CHUNK_BYTES);
      let chunk = readAt(fd, start, end - start);
      const hasNeedle = chunk.includes(needle);
      for (let cut = chunk.lastIndexOf(NEWLINE); cut >= 0; cut = chunk.lastIndexOf(NEWLINE)) {
        const last = chunk.subarray(cut + 1);
        yield* parsed(pieces.length > 0 ? Buffer.concat([last, ...pieces]) : last, needle);
        pieces = [];
        // Without the needle, only the lines that reach into other chunks can matter.
        chunk = chunk.subarray(0, hasNeedle ? cut : chunk.indexOf(NEWLINE));
      }
      pieces.unshift(chunk);
    }
    if (floor === 0) yield* parsed(Buffer.concat(pieces), needle);
  } finally {
    closeSync(fd);
  }
}

/** As `linesFromEnd`, and then the lines at the file's start, for what a host writes once and seldom again. */
export function* linesNearEnds(file: string, needle: string): Generator<unknown> {
  yield* linesFromEnd(file, needle);
  for (const line of headOf(file, HEAD_BYTES).split("\n").filter((text) => text.includes(needle)).reverse()) {
    yield* parsed(Buffer.from(line), needle);
  }
}

/** The first `bytes` of a file as text; empty when it cannot be read. */
export function headOf(file: string, bytes: number): string {
  return excerpt(file, bytes, () => 0);
}

/** As `headOf`, for the last `bytes`. */
export function tailOf(file: string, bytes: number): string {
  return excerpt(file, bytes, (size) => Math.max(0, size - bytes));
}

function excerpt(file: string, bytes: number, start: (size: number) => number): string {
  const fd = open(file);
  if (fd === undefined) return "";
  try {
    return readAt(fd, start(fstatSync(fd).size), bytes).toString();
  } finally {
    closeSync(fd);
  }
}

function open(file: string): number | undefined {
  // A failed open costs far more than this look.
  if (!existsSync(file)) return undefined;
  try {
    // Without O_NONBLOCK, opening a pipe would wait for a writer.
    const fd = openSync(file, constants.O_RDONLY | (constants.O_NONBLOCK ?? 0));
    if (fstatSync(fd).isFile()) return fd;
    closeSync(fd);
  } catch {
    // Unreadable is as good as missing.
  }
  return undefined;
}

function readAt(fd: number, position: number, length: number): Buffer {
  const buffer = Buffer.allocUnsafe(length);
  return buffer.subarray(0, readSync(fd, buffer, 0, length, position));
}

function parsed(line: Buffer, needle: string): unknown[] {
  try {
    return line.includes(needle) ? [JSON.parse(line.toString())] : [];
  } catch {
    return [];
  }
}

const STREAM_BYTES = 256 * 1024;
/** A longer line is passed over, so that one file cannot fill the memory. */
const MAX_LINE_BYTES = 32 * 1024 * 1024;

/** Each object of a JSON Lines file of any size, first to last. A line that is damaged or cut short is skipped. */
export function* recordsIn<T>(file: string, chunkBytes: number = STREAM_BYTES): Generator<T> {
  const fd = open(file);
  if (fd === undefined) throw new Error("it cannot be read");
  try {
    // What is added to the file from now on is left for the next time.
    const { size } = fstatSync(fd);
    let buffer = Buffer.allocUnsafe(Math.min(chunkBytes, size + 1));
    for (let at = 0, held = 0; at < size;) {
      if (held >= MAX_LINE_BYTES) held = 0;
      else if (held === buffer.length) buffer = Buffer.concat([buffer], held * 2);
      const read = readSync(fd, buffer, held, Math.min(buffer.length - held, size - at), at);
      at = read === 0 ? size : at + read;
      const bytes = buffer.subarray(0, held + read);
      let start = 0;
      for (let end = bytes.indexOf(NEWLINE, held); start < bytes.length; end = bytes.indexOf(NEWLINE, start)) {
        if (end < 0 && at < size) break;
        const record = objectIn(bytes.toString("utf8", start, end < 0 ? undefined : end));
        start = end < 0 ? bytes.length : end + 1;
        if (record) yield record as T;
      }
      held = bytes.copy(buffer, 0, start);
    }
  } finally {
    closeSync(fd);
  }
}

function objectIn(line: string): object | undefined {
  try {
    const value = JSON.parse(line[0] === "\ufeff" ? line.slice(1) : line);
    return typeof value === "object" && value !== null ? value : undefined;
  } catch {
    return undefined;
  }
}
