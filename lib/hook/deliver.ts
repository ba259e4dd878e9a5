import { startDetached } from "../base/detached.ts";
import { terminalOf } from "../base/processes.ts";
import type { EventContext } from "../engine/context.ts";
import type { SessionHandle } from "../engine/session.ts";
import { needsNotifier, sendAlert } from "../features/attention/send.ts";
import { clientsOf, isAnswering } from "../features/attention/tmux_alert.ts";
import type { Alert } from "../model/verdict.ts";

/** Sends an alert, unless the user is at that agent. Returns it if the host is to pass it on. */
export async function deliver(context: EventContext, handle: SessionHandle, alert: Alert): Promise<Alert | undefined> {
  const { env, now, capabilities } = context;
  const { config: { notify }, session: { turn, attention: { tmux, process: agent, withheld: before } } } = handle;
  const clients = tmux ? clientsOf(tmux, env) : [];
  const { attended, relaysAlerts: relays } = capabilities();
  const isThere = attended && tmux && isAnswering(clients, tmux, turn.promptedAt, now);
  const withheld = (isThere && alert.item.id) || undefined;
  if (withheld !== before) handle.update((session) => ({ ...session, attention: { ...session.attention, withheld } }));
  if (isThere) return undefined;

  if (typeof notify === "object" && notify.ntfy) startDetached("alert", { alert, toPhone: true }, env);
  const command = typeof notify === "object" ? notify.command : undefined;
  if (relays && !command && !tmux) return alert;
  const tty = attended && agent ? knownTerminalOf(agent.pid) : undefined;
  if (needsNotifier({ command }, env)) return void startDetached("alert", { alert, tmux, tty }, env);
  const { ways } = await sendAlert(alert, { tmux, tty }, env);
  return ways.length === 0 && relays ? alert : undefined;
}

function knownTerminalOf(pid: number): string | undefined {
  try {
    return terminalOf(pid);
  } catch {
    return undefined;
  }
}
