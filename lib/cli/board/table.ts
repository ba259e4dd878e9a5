import { print, terminalWidth } from "../output.ts";
import { age } from "../../base/wording.ts";
import type { BoardRow } from "../../app/board.ts";
import { layOut } from "./columns.ts";
import { entriesOf, NO_AGENTS } from "./entries.ts";
import { painted } from "./lines.ts";

/** One row per agent, as wide as the terminal. Nothing is cut for a pipe. */
export function printBoard(rows: readonly BoardRow[], now: number): void {
  if (rows.length === 0) return print(NO_AGENTS);
  const entries = entriesOf(rows);
  const { titles, row } = layOut(entries, terminalWidth() ?? Infinity, (since) => age(now - since));
  print([titles, ...entries.map(row)].map((line) => painted(line).trimEnd()).join("\n"));
}
