import { basename } from "node:path";
import { nameOf } from "../app/candidate.ts";
import type { HistoryRow } from "../app/history.ts";
import { oneLine } from "../base/printable.ts";
import { age, count } from "../base/wording.ts";
import type { TestState } from "../model/proof.ts";
import { paint, type Style } from "./output.ts";

const TEST_STYLES: Record<TestState, Style> = {
  "passed": "green",
  "partial": "yellow",
  "failed": "red",
  "unverified": "yellow",
  "not-needed": "dim",
};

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
