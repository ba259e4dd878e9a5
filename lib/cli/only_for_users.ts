import { oneLine } from "../base/printable.ts";
import { ancestors } from "../base/processes.ts";
import { listedSessions } from "../store/sessions.ts";
import type { Store } from "../store/store.ts";

/** The guard stops an agent's plain call of such a command. This stops one from inside a script, too. */
export function refuseInsideAgent(store: Store, command: string): void {
  const above = ancestors();
  const agent = listedSessions(store, Date.now()).find(({ attention: { process, server } }) =>
    [process, server].some((own) => own && above.some(({ pid, started }) => pid === own.pid && started === own.started))
  );
  if (!agent) return;
  throw new Error(
    `\`handback ${command}\` is the user's to run, and this is a process of ${oneLine(`${agent.host} ${agent.id}`)}. ` +
      "Run it in a terminal of your own.",
  );
}
