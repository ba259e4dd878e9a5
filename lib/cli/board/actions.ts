// What the live board's keys do outside the screen.
import { oneLine } from "../../base/printable.ts";
import { jumpTo } from "../../features/attention/jump.ts";
import type { Adapters, Row } from "../../features/attention/rows.ts";
import { withStore, withStoreAsync } from "../../hook/read_store.ts";
import { dismiss } from "../dismiss.ts";
import { carryOutProposal, describeRest, describeResult } from "../undo.ts";
import type { Entry } from "./entries.ts";
import { detailsPage, diffPage, undoPage } from "./turn_page.ts";
import type { Page, View } from "./view.ts";

/** A page, and what agreeing to it does. That gives a notice for the user. */
export interface Loaded {
  page: Page;
  confirm?(): Promise<string>;
}

export function loadPage({ session }: Row, entry: Entry, { mode, turn }: View): Promise<Loaded> {
  return withStoreAsync(async (store): Promise<Loaded> => {
    if (mode === "details") return { page: detailsPage(store, session, entry, turn) };
    if (mode === "diff") return { page: await diffPage(store, session, turn) };
    const { page, proposal } = await undoPage(store, session, turn);
    const confirm = async (): Promise<string> => {
      const result = await withStoreAsync((store) => carryOutProposal(store, proposal));
      const left = describeRest({ ...result, skipped: result.skipped.slice(proposal.skipped.length), commits: [] });
      return oneLine([describeResult(result, proposal), ...left].join(" "), 500);
    };
    return { page, confirm };
  });
}

export function jumpToRow(row: Row, adapters: Adapters): string {
  return jumpTo(row, adapters, process.env).message;
}

export function dismissRow({ session, project, need, inbox }: Row): string {
  if (inbox.length === 0 && ["input", "working", "idle"].includes(need)) return "Nothing to dismiss.";
  withStore((store) => dismiss(store, session, Date.now()));
  return `Dismissed ${oneLine(project, 40)}.`;
}
