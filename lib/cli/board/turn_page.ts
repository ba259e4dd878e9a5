// The pages about one turn of the selected agent: its details, its diff and the preview of its undo.
import type { Session } from "../../model/session.ts";
import type { Store } from "../../store/store.ts";
import { firstKeptTurn } from "../../store/turns.ts";
import { patchOf } from "../../workspace/patch.ts";
import { statOfPatch, styledPatch } from "../patch_view.ts";
import { pickTurn } from "../pick_turn.ts";
import { selectTurn, withLatestChanges } from "../selection.ts";
import { viewTurn } from "../turn_view.ts";
import { describeProposal, type Proposal, proposeUndo, refuseWhileWorking } from "../undo.ts";
import { detailsOf } from "./details.ts";
import type { Entry } from "./entries.ts";
import { span } from "./lines.ts";
import type { Page } from "./view.ts";

/** `turn` is undefined for the latest, and is brought within those that are kept. */
export function detailsPage(store: Store, session: Session, entry: Entry, turn: number | undefined): Page {
  const view = viewTurn(store, session, pickTurn(store, session, keptTurn(store, session, turn)));
  const isLatest = view.turn === session.turn.number;
  return { turn: view.turn, lines: detailsOf(isLatest ? entry : { ...entry, items: [] }, view) };
}

/** `turn` is undefined for the last one that changed something. */
export async function diffPage(store: Store, stale: Session, turn: number | undefined): Promise<Page> {
  const session = await withLatestChanges(store, stale);
  const selection = selectTurn(store, session, keptTurn(store, session, turn));
  const files = patchOf(selection.changes, session.root, store.dir, process.env);
  const lines = files.length === 0 ? [span("No file was changed.")] : [...statOfPatch(files), ...styledPatch(files)];
  return { turn: selection.turn, lines: [span(`What ${selection.what} changed`, "bold"), ...lines] };
}

export async function undoPage(
  store: Store,
  stale: Session,
  turn: number | undefined,
): Promise<{ page: Page; proposal: Proposal }> {
  await refuseWhileWorking(stale);
  const session = await withLatestChanges(store, stale);
  const selection = selectTurn(store, session, keptTurn(store, session, turn));
  const proposal = await proposeUndo(store, session, selection);
  if (proposal.restores.length + proposal.skipped.length === 0) {
    throw new Error(`There is nothing to take back in ${selection.what}.`);
  }
  const lines = describeProposal(proposal).map((line, index) => span(line, index === 0 ? "bold" : undefined));
  return { page: { turn: selection.turn, lines }, proposal };
}

function keptTurn(store: Store, { key, turn: { number: latest } }: Session, turn?: number): string | undefined {
  if (turn === undefined) return undefined;
  return String(Math.min(latest, Math.max(turn, 1, firstKeptTurn(store, key) ?? latest)));
}
