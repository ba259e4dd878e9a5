// An ordinary tool event only appends a line here, which costs far less than opening the store. The next event or
// command that does open it folds the lines in, in their order. Events wait here too while the store is unusable.
import { closeSync, existsSync, fstatSync, openSync, readSync, renameSync, writeSync } from "node:fs";
import { statOf } from "../base/disk.ts";
import { codeOf } from "../base/errors.ts";
import { fingerprint } from "../base/fingerprint.ts";
import { journalFile } from "../base/paths.ts";
import type { Occurrence } from "../model/occurrence.ts";
import { readValue, writeValue } from "./marks.ts";
import type { Store } from "./store.ts";

/** How far back a tool event looks for its session. Past this it asks the store. */
const TAIL_BYTES = 32 * 1024;
/** Only a store that stays unusable lets it grow so far. */
const MAX_BYTES = 32 * 1024 * 1024;
const ROTATE_BYTES = 256 * 1024;
/** A line's session, process and time stand within this. */
const NAME_BYTES = 2048;

/** With no occurrence, a line is a note from a hook that had the store open, for the tool events after it. */
export interface JournalLine {
  host: string;
  session: string;
  /** The tool call that has just started. */
  call?: string;
  root: string;
  /** The stamp of the project's config file that the session goes by. */
  config?: string;
  /** The session's `warned`. */
  warned?: string;
  /** Where to look for secrets beside the project's top. Undefined when they are off. */
  envFiles?: string[];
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
function readRange(file: string, start: (size: number) => number, most = Infinity): Buffer {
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

/** How far each file has been read. A file is known by its first line, which a rename leaves as it is. */
type Offsets = Record<string, number>;

export interface Unread {
  /** Those with an occurrence, oldest first. */
  lines: JournalLine[];
  /** How many could not be parsed. */
  damaged: number;
  offsets: Offsets;
}

/** Whether lines may be waiting. This takes no lock, so another process can rotate the files meanwhile. */
export function mayHaveUnread(store: Store): boolean {
  const stored = readValue<string>(store, "journal");
  try {
    // The newer file goes first, so that one which is renamed meanwhile is not missed.
    return filesOf(store).toReversed().some((file) => unreadIn([file], stored).lines.length > 0);
  } catch (error) {
    if (codeOf(error) === "ENOENT") return true;
    throw error;
  }
}

function filesOf({ dir }: Store): string[] {
  return [`${journalFile(dir)}.old`, journalFile(dir)];
}

/** `stored` is the store's offsets as JSON. A new store has none. */
function unreadIn(files: string[], stored: string | undefined): Unread {
  const known: Offsets = JSON.parse(stored ?? "{}");
  const unread: Unread = { lines: [], damaged: 0, offsets: {} };
  for (const file of files) {
    const { name, size } = identify(file);
    if (name === undefined) continue;
    const from = known[name] ?? 0;
    const bytes = from < size ? readRange(file, () => from) : Buffer.alloc(0);
    const whole = bytes.lastIndexOf("\n") + 1;
    unread.offsets[name] = from + whole;
    for (const text of bytes.toString("utf8", 0, whole).split("\n").filter(Boolean)) {
      const line = parseLine(text);
      if (!line) unread.damaged++;
      else if (line.occurrence) unread.lines.push(line);
      // A note shows that an earlier store took all before it. A new one must not bring those sessions back in part.
      else if (stored === undefined) unread.lines = [];
    }
  }
  return unread;
}

/** What the store has not taken from the journal yet, now noted as read. The caller holds a transaction. */
export function takeFromJournal(store: Store): Unread {
  const stored = readValue<string>(store, "journal");
  rotate(journalFile(store.dir), JSON.parse(stored ?? "{}"));
  const unread = unreadIn(filesOf(store), stored);
  const offsets = JSON.stringify(unread.offsets);
  if (offsets !== stored) writeValue(store, "journal", offsets);
  return unread;
}

/** The old file stays for one more round, since a hook may have opened it just before. */
function rotate(file: string, known: Offsets): void {
  if ((statOf(file)?.size ?? 0) < ROTATE_BYTES) return;
  const old = identify(`${file}.old`);
  if (old.name !== undefined && old.name in known && readRange(`${file}.old`, () => known[old.name!]!).includes("\n")) {
    return;
  }
  if (old.name === undefined || old.name in known) renameSync(file, `${file}.old`);
}

function identify(file: string): { name?: string; size: number } {
  const stats = statOf(file);
  if (!stats?.isFile() || stats.size === 0) return { size: 0 };
  const start = readRange(file, () => 0, NAME_BYTES);
  const end = start.indexOf("}\n");
  if (end < 0 && start.length < NAME_BYTES) return { size: 0 };
  return { name: fingerprint(start.toString("latin1", 0, end < 0 ? undefined : end)), size: stats.size };
}

function parseLine(text: string): JournalLine | undefined {
  try {
    const line: JournalLine = JSON.parse(text);
    const { host, session, root, occurrence } = line;
    const isWhole = !occurrence || (Number.isFinite(occurrence.at) && typeof occurrence.event.kind === "string");
    return isWhole && [host, session, root].every((field) => typeof field === "string") ? line : undefined;
  } catch {
    return undefined;
  }
}
