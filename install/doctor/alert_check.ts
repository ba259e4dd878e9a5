import { messageOf } from "../../lib/base/errors.ts";
import type { Env } from "../../lib/base/paths.ts";
import { paneIn } from "../../lib/base/tmux.ts";
import { loadConfig } from "../../lib/config/load.ts";
import { publish } from "../../lib/features/attention/ntfy.ts";
import { sendAlert, type Sent } from "../../lib/features/attention/send.ts";
import { fail, type Finding, ok, warn } from "../../lib/model/host_health.ts";

const WAYS: Record<Sent["ways"][number], string> = {
  command: "to notify.command",
  tmux: "to tmux's status line",
  desktop: "to the desktop",
  terminal: "to the terminal, as OSC 9",
};

/** Sends an alert as an agent in this terminal would, and waits for the notifier. */
export async function sendTestAlert(root: string, env: Env): Promise<Finding> {
  const { notify } = (await loadConfig(root, env)).config;
  if (notify === "off") return warn("alert", "Alerts are off, so none was sent.", 'Set `notify` to "auto".');
  const body = "This is a test. Alerts reach you here.";
  const item = { id: null, session: "", host: "", cwd: root, kind: "test", title: body, detail: "", options: [] };
  const [alert, tmux] = [{ title: "doctor", body, item }, paneIn(env)];
  const { ways, failures } = await sendAlert(alert, {
    command: typeof notify === "object" ? notify.command : undefined,
    tmux,
    tty: process.stdout.isTTY ? "/dev/tty" : undefined,
  }, env);
  const topic = typeof notify === "object" && notify.ntfy;
  const unpushed = topic &&
    await publish(topic, alert).then(() => undefined, messageOf);
  if (unpushed) return fail("alert", unpushed, "docs/page.md shows how to set up ntfy.");
  const places = [...ways.map((way) => WAYS[way]), ...topic ? ["to notify.ntfy"] : []];
  const fix = "Set `notify.command` to a program that reaches you; docs/configuration.md has an example.";
  const problem = [
    failures.command && `The notifier ${failures.command}.`,
    failures.desktop && `The desktop's notifier ${failures.desktop}.`,
  ].filter(Boolean).join(" ");
  if (places.length === 0) {
    return fail("alert", problem || "No desktop notifier, tmux client or terminal was found.", fix);
  }
  const went = `A test alert went ${places.join(" and ")}.`;
  return problem ? (failures.command ? fail : warn)("alert", `${problem} ${went}`, fix) : ok("alert", went);
}
