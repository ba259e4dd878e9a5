// What the live board's keys do to one agent, here or on another machine.
import { loadAdapters } from "../../../adapters/hosts.ts";
import { oneLine } from "../../base/printable.ts";
import { jumpTo } from "../../features/attention/jump.ts";
import { rowOf } from "../../features/attention/rows.ts";
import { withStoreAsync } from "../../app/open_store.ts";
import type { Session } from "../../model/session.ts";
import type { Delivery } from "../../model/user_answer.ts";
import { findSession } from "../../store/sessions.ts";
import type { Store } from "../../store/store.ts";
import { answerAgent } from "../answer/answer.ts";
import type { Request } from "../answer/request.ts";
import { dismiss } from "../dismiss.ts";
import { carryOutProposal, describeRest, describeResult } from "../undo.ts";
import type { BoardRow } from "./board_row.ts";
import type { Entry } from "./entries.ts";
import { detailsPage, diffPage, undoPage } from "./turn_page.ts";
import type { Page, View } from "./view.ts";

/** A page, and what agreeing to it does. That gives a notice for the user. */
export interface Loaded {
  page: Page;
  confirm?(): Promise<string>;
}

export interface Actions {
  load(entry: Entry, view: Pick<View, "mode" | "turn">): Promise<Loaded>;
  answer(request: Request): Promise<Delivery>;
  /** Returns a notice. */
  jump(): Promise<string>;
  dismiss(): Promise<void>;
}

export function localActions({ host, session: id }: BoardRow): Actions {
  const withSession = <T>(use: (store: Store, session: Session) => T | Promise<T>): Promise<T> =>
    withStoreAsync(async (store) => {
      const session = findSession(store, host, id);
      if (!session) throw new Error("That session is no longer in the store.");
      return await use(store, session);
    });
  return {
    load: (entry, { mode, turn }) =>
      withSession(async (store, session): Promise<Loaded> => {
        if (mode === "details") return { page: detailsPage(store, session, entry, turn) };
        if (mode === "diff") return { page: await diffPage(store, session, turn) };
        const { page, proposal } = await undoPage(store, session, turn);
        const confirm = async (): Promise<string> => {
          const result = await withStoreAsync((store) => carryOutProposal(store, proposal));
          const left = describeRest({ ...result, skipped: result.skipped.slice(proposal.skipped.length), commits: [] });
          return oneLine([describeResult(result, proposal), ...left].join(" "), 500);
        };
        return { page, confirm };
      }),
    answer: (request) => withSession((store, session) => answerAgent(store, session, request)),
    jump: () =>
      withSession(async (_, session) => {
        const adapters = await loadAdapters();
        return jumpTo(rowOf(session, adapters, process.env, Date.now()), adapters, process.env).message;
      }),
    dismiss: () => withSession((store, session) => dismiss(store, session, Date.now())),
  };
}
