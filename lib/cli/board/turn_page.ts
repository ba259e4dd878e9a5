// The pages about one turn of the selected agent, here or on another machine.
import type { BoardRow } from "../../app/board.ts";
import { diff } from "../../app/diff.ts";
import { show } from "../../app/show.ts";
import { previewUndo, undo } from "../../app/undo.ts";
import { oneLine } from "../../base/printable.ts";
import { clientOf } from "../client.ts";
import { statOfPatch, styledPatch } from "../patch_view.ts";
import { describePreview, describeResult, describeSurprises } from "../undo_view.ts";
import { detailsOf } from "./details.ts";
import { type Entry, exactSession } from "./entries.ts";
import { span } from "./lines.ts";
import type { Page, View } from "./view_state.ts";

/** A page, and what agreeing to it does. That gives a notice for the user. */
export interface Loaded {
  page: Page;
  confirm?(): Promise<string>;
}

export async function loadPage(row: BoardRow, entry: Entry, view: Pick<View, "mode" | "turn">): Promise<Loaded> {
  const [call, session] = [clientOf(row.machine), exactSession(row)];
  const which = { session, turn: view.turn, nearest: true };
  if (view.mode === "details") {
    const shown = await call(show, which);
    return {
      page: { turn: shown.turn, lines: detailsOf(shown.turn >= row.turn ? entry : { ...entry, items: [] }, shown) },
    };
  }
  if (view.mode === "diff") {
    const { what, turn, files } = await call(diff, which);
    const lines = files.length === 0 ? [span("No file was changed.")] : [...statOfPatch(files), ...styledPatch(files)];
    return { page: { turn, lines: [span(`What ${oneLine(what)} changed`, "bold"), ...lines] } };
  }
  const preview = await call(previewUndo, which);
  const { what, turn, files, expected: { skipped, plan } } = preview;
  if (files.length + skipped.length === 0) throw new Error(`There is nothing to take back in ${what}.`);
  return {
    page: { turn, lines: describePreview(preview).map((line, index) => span(line, index === 0 ? "bold" : undefined)) },
    async confirm() {
      const done = await call(undo, { session, turn, plan });
      return oneLine([describeResult(done), ...describeSurprises(done)].join(" "), 500);
    },
  };
}
