import type { BoardRow } from "../../../app/board.ts";
import type { HistoryRow } from "../../../app/history.ts";
import { call, exact, type Who } from "../state/api.ts";
import { rowOf } from "../state/live.ts";
import { type Loaded, useLoad } from "../state/use_load.ts";

/** An agent's turns, newest first. One that has left the board has no `row`, and its turns can still be read. */
export function useTurns(who: Who): { row?: BoardRow; project: string; turns: Loaded<HistoryRow[]> } {
  const row = rowOf(who);
  const turns = useLoad(() => call(who.machine, "history", exact(who)), row);
  return { row, turns, project: row?.project ?? turns.data?.[0]?.cwd.split(/[\\/]/).at(-1) ?? "Agent" };
}
