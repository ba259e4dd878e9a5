// Finds transcripts, and tells whose they are by their content.
import { readFileSync, type Stats, statSync } from "node:fs";
import { join } from "node:path";
import { decodeText } from "../../lib/base/decode.ts";
import { entriesIn } from "../../lib/base/disk.ts";
import { headOf, recordsIn } from "../../lib/base/json_lines.ts";
import type { Json, PastLog, PastReader } from "../../lib/model/past.ts";

const TRANSCRIPT = /\.(?:jsonl(?:\.zst)?|db)$|^(?:session-|ses_).*\.json$/;
const MAX_DEPTH = 8;
/** A host's file shows whose it is within this many records. */
const FIRST_RECORDS = 200;
const FIRST_BYTES = 16 * 1024;
const MAX_DOCUMENT_BYTES = 32 * 1024 * 1024;

export interface TranscriptFile {
  file: string;
  bytes: number;
  bornAt: number;
  changedAt: number;
}

/** The file at `place`, or those under it that are named like transcripts. Links to folders are not followed. */
export function* filesAt(place: string, depth = 0): Generator<TranscriptFile> {
  let stats: Stats | undefined;
  try {
    stats = statSync(place, { throwIfNoEntry: false });
  } catch {
    // Whoever reads it is told why that cannot be done.
    return yield { file: place, bytes: 1, bornAt: Date.now(), changedAt: Date.now() };
  }
  if (stats?.isFile()) {
    const changedAt = Math.max(stats.mtimeMs, place.endsWith(".db") ? timeOf(`${place}-wal`) : 0);
    yield { file: place, bytes: stats.size, bornAt: stats.birthtimeMs || changedAt, changedAt };
  }
  if (!stats?.isDirectory() || depth > MAX_DEPTH) return;
  for (const entry of entriesIn(place)) {
    const isWanted = entry.isDirectory() ? !/^(?:node_modules|\.git)$/.test(entry.name) : TRANSCRIPT.test(entry.name);
    if (isWanted) yield* filesAt(join(place, entry.name), depth + 1);
  }
}

function timeOf(file: string): number {
  return statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

/** Throws why the file cannot be read. Of a database, only the logs of `session` if one is given. */
export function logsIn(
  file: string,
  readers: ReadonlyMap<string, PastReader>,
  session?: string,
): { host: string; logs: PastLog[] } {
  if (file.endsWith(".zst")) throw new Error("it is compressed (unpack it with `zstd -d`)");
  if (file.endsWith(".db") && headOf(file, 15) === "SQLite format 3") {
    for (const [host, reader] of readers) {
      const logs = reader.ofDatabase?.(file)?.filter((log) => (session ?? log.session) === log.session);
      if (logs) return { host, logs };
    }
  } else {
    for (const record of recordsIn(file, FIRST_BYTES).take(FIRST_RECORDS)) {
      for (const [host, reader] of readers) {
        const log = reader.ofRecord?.(record, file);
        if (log) return { host, logs: [log] };
      }
    }
    const document = documentIn(file);
    for (const [host, reader] of Array.isArray(document?.messages) ? readers : []) {
      const log = reader.ofDocument?.(document, file);
      if (log) return { host, logs: [log] };
    }
  }
  throw new Error("it is no transcript of a host that handback knows");
}

function documentIn(file: string): Json {
  try {
    return statSync(file).size <= MAX_DOCUMENT_BYTES && JSON.parse(decodeText(readFileSync(file)));
  } catch {
    return undefined;
  }
}
