import { type Adapters, type Row, rowOf } from "../../features/attention/rows.ts";
import { withStore } from "../../app/open_store.ts";
import type { Adapter } from "../../model/adapter.ts";
import { sessionWithKey } from "../../store/sessions.ts";
import type { Store } from "../../store/store.ts";

/** The agent that is being answered. */
export interface Recipient {
  store: Store;
  adapter: Adapter | undefined;
  /** As it stood when the answer was given. */
  row: Row;
  /** With all that its hooks have told since. */
  latest(): Row;
}

export function recipientOf(store: Store, row: Row, adapters: Adapters): Recipient {
  const { key, host } = row.session;
  return {
    store,
    adapter: adapters(host),
    row,
    latest: () =>
      rowOf(withStore((fresh) => sessionWithKey(fresh, key)!, store.dir), adapters, process.env, Date.now()),
  };
}
