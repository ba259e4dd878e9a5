import { loadAdapters } from "../../adapters/hosts.ts";
import type { Session } from "../model/session.ts";
import { listedSessions } from "../store/sessions.ts";
import { isLive } from "../turn/liveness.ts";
import type { Context } from "./app.ts";

/**
 * The agent that started the caller, through however many scripts. Its process tells, and so do the variables that
 * its host gives each command. Those hold on Windows too, and for a program that has left its parent.
 */
export async function agentBehind({ store, caller, clock }: Context): Promise<Session | undefined> {
  const [adapters, above, now] = [await loadAdapters(), caller.processes(), clock()];
  return listedSessions(store, now).find((session) => {
    const { process: own, server } = session.attention;
    const adapter = adapters(session.host);
    const isInShell = adapter?.shellSession(caller.env) === session.id ||
      (adapter?.shellMarker !== undefined && Boolean(caller.env[adapter.shellMarker]));
    return (isInShell && isLive(session, now)) ||
      [own, server].some((one) => one && above.some(({ pid, started }) => pid === one.pid && started === one.started));
  });
}
