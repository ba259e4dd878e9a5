import { type Adapters, type Row, rowOf } from "../../features/attention/rows.ts";
import type { Adapter } from "../../model/adapter.ts";
import { sessionWithKey } from "../../store/sessions.ts";
import type { Context } from "../app.ts";
import { catchUp } from "../open_store.ts";

/** The agent that is being answered. */
export interface Recipient extends Context {
  adapter: Adapter | undefined;
  /** As it stood when the answer was given. */
  row: Row;
  /** With all that its hooks have told since. */
  latest(): Row;
}

export function recipientOf(context: Context, row: Row, adapters: Adapters): Recipient {
  const { store, env, clock } = context;
  const { key, host } = row.session;
  return {
    ...context,
    adapter: adapters(host),
    row,
    latest() {
      catchUp(context, store);
      return rowOf(sessionWithKey(store, key)!, adapters, env, clock());
    },
  };
}
