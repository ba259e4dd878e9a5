import { loadAdapters } from "../../../adapters/hosts.ts";
import { readBoard } from "../../features/attention/rows.ts";
import { withStore } from "../../app/open_store.ts";
import { configuredMachines } from "../machines/list.ts";
import { type BoardRow, boardRowOf, merged } from "./board_row.ts";

export interface WholeBoard {
  rows: BoardRow[];
  /** A sentence for each machine that did not answer. */
  missing: string[];
}

/** This machine's agents and those of the others, which are asked side by side. `withTests` is for a view that shows the test state. */
export async function readWholeBoard(withTests = true): Promise<WholeBoard> {
  const [adapters, machines] = [await loadAdapters(), await configuredMachines()];
  const here = withStore((store) => readBoard(store, adapters, process.env, Date.now(), withTests)).map(boardRowOf);
  if (machines.length === 0) return { rows: here, missing: [] };
  const [{ askAll }, { boardOn }] = await Promise.all([import("../machines/ssh.ts"), import("../machines/answers.ts")]);
  const { found, missing } = await askAll(machines, boardOn);
  return { rows: merged(here, found), missing };
}
