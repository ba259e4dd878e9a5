import { once } from "node:events";
import { messageOf } from "../../lib/base/errors.ts";
import type { Env } from "../../lib/base/paths.ts";
import { paneIn } from "../../lib/base/tmux.ts";
import { loadConfig } from "../../lib/config/load.ts";
import { sendAlert, type Sent } from "../../lib/features/attention/send.ts";
import { clientsOf } from "../../lib/features/attention/tmux_alert.ts";
import { fail, type Finding, ok, warn } from "../../lib/model/host_health.ts";

const NOTIFIER_MS = 15_000;
const WAYS: Record<Sent["ways"][number], string> = {
  command: "to notify.command",
  tmux: "to tmux's status line",
  desktop: "to the desktop",
  terminal: "to the terminal, as OSC 9",
  host: "through the host",
};

/** Sends an alert as an agent in this terminal would, and waits for the notifier. */
export async function sendTestAlert(root: string, env: Env): Promise<Finding> {
  const { notify } = (await loadConfig(root, env)).config;
  if (notify === "off") return warn("alert", "Alerts are off, so none was sent.", 'Set `notify` to "auto".');
  const body = "This is a test. Alerts reach you here.";
  const item = { id: null, session: "", host: "", cwd: root, kind: "test", title: body, detail: "", options: [] };
  const tmux = paneIn(env);
  const { ways, notifier } = sendAlert({ title: "doctor", body, item }, {
    command: typeof notify === "object" ? notify.command : undefined,
    tmux,
    clients: tmux ? clientsOf(tmux, env) : [],
    tty: process.stdout.isTTY ? "/dev/tty" : undefined,
  }, env);
  const fix = "Set `notify.command` to a program that reaches you; docs/configuration.md has an example.";
  if (ways.length === 0) return fail("alert", "No desktop notifier, tmux client or terminal was found.", fix);
  const problem = notifier && await once(notifier, "exit", { signal: AbortSignal.timeout(NOTIFIER_MS) }).then(
    ([status, signal]) => status === 0 ? undefined : `ended with ${signal ?? `status ${status}`}`,
    (error) => error.name === "AbortError" ? "did not end in time" : `did not start: ${messageOf(error)}`,
  );
  if (notifier?.pid) notifier.unref();
  return problem
    ? fail("alert", `The notifier ${problem}.`, fix)
    : ok("alert", `A test alert went ${ways.map((way) => WAYS[way]).join(" and ")}.`);
}
