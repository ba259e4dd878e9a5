import * as v from "valibot";
import { hosts, loadAdapters } from "../../adapters/hosts.ts";
import { oneLine } from "../base/printable.ts";
import { withTask } from "../features/attention/record.ts";
import { type Footer, footerOf } from "../features/footer/footer.ts";
import { readSnapshot } from "../features/footer/snapshot.ts";
import { allSessions, updateSession } from "../store/sessions.ts";
import type { Context } from "./app.ts";
import { AppError } from "./errors.ts";
import { latestHere } from "./find_session.ts";
import { withStore } from "./open_store.ts";
import { storelessOperation } from "./operation.ts";
import { internal, Text } from "./schemas.ts";
import { withCurrentTests } from "./test_state.ts";

/** The footer of the agent that calls, or else of the latest session in the caller's project. */
export const status = storelessOperation({
  name: "status",
  input: v.object({ task: v.optional(Text) }),
  output: internal<Footer>(),
  caller: "anyone",
  async run(call, input) {
    const adapters = await loadAdapters();
    // An agent that another one started has the variables of both.
    const ids = Object.keys(hosts).flatMap((host) => adapters(host)?.shellSession(call.caller.env) ?? []);
    const task = input.task && oneLine(input.task);
    const live = await withStore(call, (store) => liveFooter({ ...call, store }, ids, task)).catch((error) => {
      // An agent's sandbox may keep it from the store.
      if (ids.length === 0) throw error;
    });
    const footer = live ?? ids.map((id) => readSnapshot(call.dir, id)).find(Boolean);
    if (footer) return { ...footer, task: task || footer.task };
    throw new AppError(
      "not-found",
      "No session is recorded here, so there is no footer. `handback doctor` says whether the hooks run.",
    );
  },
});

async function liveFooter(context: Context, ids: string[], task: string | undefined): Promise<Footer | undefined> {
  const { store, clock } = context;
  const session = ids.length > 0 ? allSessions(store).find(({ id }) => ids.includes(id)) : latestHere(context, () => 0);
  if (session && task && task !== session.attention.task) {
    updateSession(store, session.key, (latest) => ({ ...latest, attention: withTask(latest.attention, task) }));
  }
  return session && footerOf(store, await withCurrentTests(context, session), clock());
}
