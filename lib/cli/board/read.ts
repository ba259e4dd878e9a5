import { board, type BoardRow } from "../../app/board.ts";
import { byNeed } from "../../features/attention/rows.ts";
import { here } from "../client.ts";
import { askOthers, type Gathered } from "../machines/list.ts";

export type WholeBoard = Gathered<BoardRow>;

/** This machine's agents and those of the others. */
export async function readWholeBoard(project?: string): Promise<WholeBoard> {
  const [own, { rows, missing }] = [await here(board, { project }), await askOthers(board, { project })];
  return { rows: merged(own, rows), missing };
}

/** The rows of several machines in the order of one board. */
export function merged(own: BoardRow[], others: BoardRow[]): BoardRow[] {
  const placeOf = ({ need, since, isOver }: BoardRow) => ({ need, isOver, since: Date.parse(since) });
  return others.length === 0 ? own : [...own, ...others].sort((a, b) => byNeed(placeOf(a), placeOf(b)));
}
