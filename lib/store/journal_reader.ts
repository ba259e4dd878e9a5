import { renameSync } from "node:fs";
import { statOf } from "../base/disk.ts";
import { codeOf } from "../base/errors.ts";
import { fingerprint } from "../base/fingerprint.ts";
import { journalFile, type JournalLine, readRange } from "./journal.ts";
import { readValue, writeValue } from "./marks.ts";
import type { Store } from "./store.ts";

const ROTATE_BYTES = 256 * 1024;
/** A line's session, process and time stand within this. */
const NAME_BYTES = 2048;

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
