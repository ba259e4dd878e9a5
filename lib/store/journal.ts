// An ordinary tool event only appends a line here, which costs far less than opening the store. The next event or
// command that does open it folds the lines in, in their order. Events wait here too while the store is unusable.
import { closeSync, existsSync, fstatSync, openSync, readSync, writeSync } from "node:fs";
import { join } from "node:path";
import type { Occurrence } from "../model/occurrence.ts";

/** How far back a tool event looks for its session. Past this it asks the store. */
const TAIL_BYTES = 32 * 1024;
/** Only a store that stays unusable lets it grow so far. */
const MAX_BYTES = 32 * 1024 * 1024;

/** With no occurrence, a line is a note from a hook that had the store open, for the tool events after it. */
export interface JournalLine {
  host: string;
  session: string;
  /** The tool call that has just started. */
  call?: string;
  root: string;
  /** The stamp of the project's config file that the session goes by. */
  config?: string;
  /** Checkpoints are on, so a call's files are copied. */
  copies?: boolean;
  /** The session's next event, or the end of this call, has more to do than be recorded. */
  needsStore?: boolean;
  /** No other live session had uncommitted edits in the project, or has been heard from there since. */
  alone?: boolean;
  occurrence?: Occurrence;
  /** When it was written, by the clock that dates files. That one runs up to a tick behind ours. */
  fileTime?: number;
}

export function journalFile(dir: string): string {
  return join(dir, "journal.jsonl");
}

/** Returns whether the line is now safe. */
export function appendToJournal(dir: string, { host, session, call, ...rest }: JournalLine): boolean {
  try {
    const fd = openSync(journalFile(dir), "a", 0o600);
    try {
      // This newline ends a line that a full disk cut short, and has the file dated.
      writeSync(fd, "\n");
      const { size, mtimeMs: fileTime } = fstatSync(fd);
      // The order of the first fields is what `lastLineOf` searches for.
      const line = Buffer.from(`${JSON.stringify({ host, session, call, fileTime, by: process.pid, ...rest })}\n`);
      return size < MAX_BYTES && writeSync(fd, line) === line.length;
    } finally {
      closeSync(fd);
    }
  } catch {
    return false;
  }
}

/** A session's latest line, or that of the start of one of its calls, if it is recent. */
export function lastLineOf(dir: string, host: string, session: string, call?: string): JournalLine | undefined {
  try {
    if (!existsSync(journalFile(dir))) return undefined;
    const tail = readRange(journalFile(dir), (size) => Math.max(0, size - TAIL_BYTES));
    const start = tail.lastIndexOf(`\n${JSON.stringify({ host, session, call }).slice(0, -1)},`);
    if (start < 0) return undefined;
    const end = tail.indexOf("\n", start + 1);
    const line: JournalLine = JSON.parse(tail.toString("utf8", start, end));
    return { ...line, alone: line.alone && !tail.includes(JSON.stringify(line.root), end) };
  } catch {
    return undefined;
  }
}

/** The bytes of a file from `start`, to its end or up to `most`. */
export function readRange(file: string, start: (size: number) => number, most = Infinity): Buffer {
  const fd = openSync(file, "r");
  try {
    const { size } = fstatSync(fd);
    const from = Math.min(start(size), size);
    const bytes = Buffer.allocUnsafe(Math.min(size - from, most));
    return bytes.subarray(0, readSync(fd, bytes, 0, bytes.length, from));
  } finally {
    closeSync(fd);
  }
}
