import type { Run } from "../model/run.ts";
import type { TreeFiles } from "../model/tree_files.ts";
import type { Store } from "./store.ts";

export interface RunOnFiles {
  session: number;
  run: Run;
  files: TreeFiles;
}

/** The files that it ran on have a column of their own, since only a verdict reads them. */
export function addRun(store: Store, session: number, run: Run, files?: TreeFiles): void {
  const sql = "INSERT INTO runs (session, turn, document, files) VALUES (?, ?, ?, ?)";
  store.run(sql, session, run.turn, JSON.stringify(run), files ? JSON.stringify(files) : null);
}

/** The latest runs of these sessions whose files are known, oldest first. */
export function runsOnFiles(store: Store, sessions: number[], most: number): RunOnFiles[] {
  const sql = "SELECT session, document, files FROM runs " +
    "WHERE files IS NOT NULL AND session IN (SELECT value FROM json_each(?)) ORDER BY key DESC LIMIT ?";
  return store.all<{ session: number; document: string; files: string }>(sql, JSON.stringify(sessions), most)
    .map(({ session, document, files }) => ({ session, run: JSON.parse(document), files: JSON.parse(files) }))
    .reverse();
}

/** Oldest first. */
export function latestRuns(store: Store, session: number, most: number): Run[] {
  const sql = "SELECT document FROM runs WHERE session = ? ORDER BY turn DESC, key DESC LIMIT ?";
  return store.all<{ document: string }>(sql, session, most).map(({ document }) => JSON.parse(document)).reverse();
}

export function runsOfTurn(store: Store, session: number, turn: number): Run[] {
  const sql = "SELECT document FROM runs WHERE session = ? AND turn = ? ORDER BY key";
  return store.all<{ document: string }>(sql, session, turn).map(({ document }) => JSON.parse(document));
}
