import type { Store } from "./store.ts";

/** A tool call that may have written files. Calls that only read own no change and are not stored. */
export interface StoredCall {
  session: number;
  id: string;
  /** `bystander`: a plain test run or a commit. What the runner or a git hook writes meanwhile is nobody's change. */
  kind: "edit" | "shell" | "bystander";
  startedAt: number;
  endedAt?: number;
  /** The work trees that it ran in or named. */
  trees: string[];
  /** What it names as a target: paths for an edit, and for a command only their marks, since a word may be a secret. */
  paths: string[];
}

interface Row {
  session: number;
  id: string;
  kind: StoredCall["kind"];
  started_at: number;
  ended_at: number | null;
  targets: string;
}

export function addCall(store: Store, { session, id, kind, startedAt, endedAt, trees, paths }: StoredCall): void {
  const sql =
    "INSERT OR REPLACE INTO calls (session, id, kind, started_at, ended_at, targets) VALUES (?, ?, ?, ?, ?, ?)";
  store.run(sql, session, id, kind, startedAt, endedAt ?? null, JSON.stringify({ trees, paths }));
}

export function endCall(store: Store, session: number, id: string, startedAt: number, at: number): void {
  store.run(
    "UPDATE calls SET ended_at = ? WHERE session = ? AND started_at = ? AND id = ?",
    at,
    session,
    startedAt,
    id,
  );
}

/** The calls of every session that were running at `time` or began later, oldest first. */
export function callsSince(store: Store, time: number): StoredCall[] {
  const sql = "SELECT * FROM calls WHERE ended_at >= ? UNION ALL SELECT * FROM calls WHERE ended_at IS NULL";
  return store.all<Row>(sql, time).map(({ session, id, kind, started_at, ended_at, targets }): StoredCall => ({
    session,
    id,
    kind,
    startedAt: started_at,
    endedAt: ended_at ?? undefined,
    ...JSON.parse(targets),
  })).sort((a, b) => a.startedAt - b.startedAt);
}
