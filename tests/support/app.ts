import { catchUp } from "../../lib/app/open_store.ts";
import { openStore } from "../../lib/store/store.ts";

/** Calls an operation in this process, as a paired browser would. */
export function call(box, operation, input = {}, caller = {}) {
  const app = { dir: box.state, env: box.env, clock: Date.now };
  return operation.call(app, { env: {}, processes: () => [], ...caller }, input);
}

/** Runs `use` on the store in `dir`, with the journal folded in. */
export function withStore(use, dir) {
  const store = openStore(dir);
  try {
    catchUp({ dir, env: {}, clock: Date.now }, store);
    return use(store);
  } finally {
    store.close();
  }
}
