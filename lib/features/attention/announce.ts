import type { Config } from "../../config/config.ts";
import type { Capabilities } from "../../model/adapter.ts";
import type { Delivery } from "../../hook/part.ts";
import type { Verdict } from "../../model/verdict.ts";
import { recordFault } from "../../store/faults.ts";
import { messageOf } from "../../base/errors.ts";
import { stateDir } from "../../base/paths.ts";

/** An alert goes to the user's own command, else through the host, else to the desktop. */
export async function announce(
  verdict: Verdict,
  { host, event, env, now }: Delivery,
  { relaysAlerts }: Capabilities,
  { notify }: Config,
): Promise<Verdict> {
  const command = typeof notify === "object" ? notify.command : undefined;
  if (!verdict.alert || (!command && relaysAlerts)) return verdict;
  const { sendAlert } = await import("./send.ts");
  const failed = (error: unknown): void =>
    recordFault(stateDir(env), { at: now, host, message: `The notifier did not start: ${messageOf(error)}` });
  try {
    sendAlert(verdict.alert, event.sessionId, command, env, failed);
  } catch (error) {
    failed(error);
  }
  return { ...verdict, alert: undefined };
}
