import type { Store } from "../store.ts";

const PAGE_ROWS = 1000;

type MarkKind = "anchor" | "seal";

export interface Row {
  key: number;
  line: string;
}

export function addLine(store: Store, line: string): void {
  store.run("INSERT INTO log (line) VALUES (?)", line);
}

export function dropRowsThrough(store: Store, key: number): void {
  store.run("DELETE FROM log WHERE key <= ?", key);
}

export function readMark(store: Store, kind: MarkKind): string | undefined {
  return store.get<Row>("SELECT CAST(line AS TEXT) AS line FROM log_marks WHERE kind = ?", kind)?.line;
}

export function writeMark(store: Store, kind: MarkKind, line: string): void {
  store.run("INSERT OR REPLACE INTO log_marks (kind, line) VALUES (?, ?)", kind, line);
}

/** The last `count` entries, oldest first. */
export function lastLines(store: Store, count: number): string[] {
  const sql = "SELECT CAST(line AS TEXT) AS line FROM log ORDER BY key DESC LIMIT ?";
  return store.all<Row>(sql, count).map((row) => row.line).reverse();
}

/** Every entry, oldest first, a page at a time. */
export function* allRows(store: Store): Generator<Row> {
  const sql = "SELECT key, CAST(line AS TEXT) AS line FROM log WHERE key > ? ORDER BY key LIMIT ?";
  for (let after = -Number.MAX_SAFE_INTEGER;;) {
    const rows = store.all<Row>(sql, after, PAGE_ROWS);
    yield* rows;
    if (rows.length < PAGE_ROWS) return;
    after = rows.at(-1)!.key;
  }
}

/** Anchor, entries and seal as they stood at one moment. Hooks can write meanwhile. */
export function* storedLines(store: Store): Generator<string> {
  store.run("BEGIN");
  try {
    const [anchor, seal] = [readMark(store, "anchor"), readMark(store, "seal")];
    if (anchor !== undefined) yield anchor;
    for (const { line } of allRows(store)) yield line;
    if (seal !== undefined) yield seal;
  } finally {
    store.run("COMMIT");
  }
}

export function isUnused(store: Store): boolean {
  return !store.get("SELECT 1 FROM log UNION ALL SELECT 1 FROM log_marks LIMIT 1");
}
