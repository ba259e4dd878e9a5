import { basename } from "node:path";
import { oneLine } from "../base/printable.ts";
import { displayPath } from "../base/within.ts";
import { age, count } from "../base/wording.ts";
import type { TestState } from "../model/proof.ts";
import { currentTurn, type Session, turnAsItEnded } from "../model/session.ts";
import { stopStands } from "../model/turn.ts";
import type { Commit } from "../model/workspace.ts";
import { changesFromTurn } from "../store/files.ts";
import { shortIdsIn } from "../store/short_ids.ts";
import type { Store } from "../store/store.ts";
import { lastTurnBefore, turnsOf } from "../store/turns.ts";
import { standingUndos } from "../store/undos.ts";
import { ownNetChanges } from "../workspace/changes.ts";
import { nameOf } from "./board/board_row.ts";
import { paint, type Style } from "./output.ts";
import { undonePaths } from "./undone.ts";

const TEST_STYLES: Record<TestState, Style> = {
  "passed": "green",
  "partial": "yellow",
  "failed": "red",
  "unverified": "yellow",
  "not-needed": "dim",
};

/** This is the JSON of `history`. */
export interface HistoryRow {
  session: string;
  /** A start of the id that every command accepts. */
  shortId: string;
  host: string;
  /** Null for this one. */
  machine: string | null;
  cwd: string;
  turn: number;
  /** When it began. */
  at: string;
  /** No stop of it has stood. */
  open: boolean;
  prompt: string;
  headline: string;
  tests: TestState;
  changed: string[];
  /** Those of them that the user has taken back. */
  undone: string[];
  commits: Commit[];
}

/** Every turn of these sessions that was going on at `since` or later, newest first. */
export function historyOf(store: Store, sessions: Session[], since: number): HistoryRow[] {
  const ids = shortIdsIn(store);
  return sessions.filter(({ updatedAt }) => updatedAt >= since).flatMap((session) => {
    const { key, id, host, root } = session;
    const first = lastTurnBefore(store, key, since) ?? 0;
    const changes = Map.groupBy(changesFromTurn(store, key, first), ({ turn }) => turn);
    const undos = standingUndos(store, key);
    const latest = session.attention.undone ? turnAsItEnded(session) : currentTurn(session);
    return [...turnsOf(store, key, first), latest]
      .filter(({ turn }) =>
        (turn.number > 0 || turn.outcome) && (!stopStands(turn) || (turn.stoppedAt ?? turn.startedAt) >= since)
      )
      .map(({ turn, headline, tests, commits }) => ({
        order: turn.firstEvent,
        row: {
          session: id,
          shortId: ids.get(id)!,
          host,
          machine: null,
          cwd: root,
          turn: turn.number,
          at: new Date(turn.startedAt).toISOString(),
          open: !stopStands(turn),
          prompt: turn.prompt,
          headline,
          tests,
          changed: ownNetChanges(changes.get(turn.number) ?? []).map(({ path }) => displayPath(path, root)),
          undone: undonePaths(changes.get(turn.number) ?? [], undos).map((path) => displayPath(path, root)),
          commits: commits.map(({ id, subject }) => ({ id, subject })),
        },
      }));
  }).sort((a, b) => b.order - a.order || Date.parse(b.row.at) - Date.parse(a.row.at)).map(({ row }) => row);
}

/** A line for each turn, safe to print. */
export function describeHistory(rows: readonly HistoryRow[], now: number): string[] {
  const cells = rows.map(({ at, cwd, host, machine, shortId, turn, tests, changed, undone, commits }) => [
    `${age(now - Date.parse(at))} ago`,
    oneLine(basename(cwd), 24),
    oneLine(`${host} ${nameOf({ machine, shortId })}`, 80),
    `turn ${turn}`,
    tests,
    [
      changed.length > 0 && describeFiles(changed.length, undone.length),
      commits.length > 0 && count(commits.length, "commit"),
    ]
      .filter(Boolean).join(", ") || "-",
  ]);
  const widths = cells.reduce(
    (most, row) => row.map((cell, at) => Math.max(cell.length, most[at] ?? 0)),
    [] as number[],
  );
  return rows.map(({ tests, prompt, headline, open }, index) => {
    const padded = cells[index]!.map((cell, at) => cell.padEnd(widths[at]!));
    const outcome = open ? "(no stop yet)" : oneLine(headline, 100);
    return `${padded.with(4, paint(TEST_STYLES[tests], padded[4]!)).join("  ")}  ${oneLine(prompt, 50)} → ${outcome}`;
  });
}

function describeFiles(changed: number, undone: number): string {
  return count(changed, "file") + (undone === 0 ? "" : undone === changed ? " (undone)" : ` (${undone} undone)`);
}
