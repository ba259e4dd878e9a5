import { board, type BoardRow, merged } from "../../app/board.ts";
import { here } from "../client.ts";
import { askOthers, type Gathered } from "../machines/list.ts";

export type WholeBoard = Gathered<BoardRow>;

/** This machine's agents and those of the others. */
export async function readWholeBoard(project?: string): Promise<WholeBoard> {
  const [own, { rows, missing }] = [await here(board, { project }), await askOthers(board, { project })];
  return { rows: merged(own, rows), missing };
}
