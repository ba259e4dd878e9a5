// Gets an alert to the user. A way counts only if its notifier says so, and otherwise the next is tried.
import type { Place } from "../../model/attention.ts";
import { type Alert, notificationSequence, SIGNATURE } from "../../model/verdict.ts";
import { childProcessModule } from "../../base/lazy_modules.ts";
import { messageOf } from "../../base/errors.ts";
import { onPath } from "../../base/on_path.ts";
import { type Env, homeDir } from "../../base/paths.ts";
import { type Client, clientsOf, showInTmux, writeToTerminal } from "./tmux_alert.ts";

const NOTIFIER_MS = 15_000;
const UNCONFIRMED = "cannot tell whether it was shown, and shows nothing until Script Editor may send notifications";

// The text reaches every script as an argument or a variable, never as a part of the script.
const APPLESCRIPT: readonly string[] = [
  "on run argv",
  "display notification (item 2 of argv) with title (item 1 of argv)",
  "end run",
];
const BALLOON =
  "Add-Type -AssemblyName System.Windows.Forms, System.Drawing; $n = New-Object Windows.Forms.NotifyIcon; " +
  "$n.Icon = [Drawing.SystemIcons]::Information; $n.Visible = $true; " +
  "$n.ShowBalloonTip(8000, $env:HANDBACK_TITLE, $env:HANDBACK_BODY, 'Info'); Start-Sleep 9; $n.Dispose()";

export interface Routes {
  command?: readonly string[];
  tmux?: Place["tmux"];
  /** The terminal that the agent runs in. */
  tty?: string;
}

export interface Sent {
  ways: ("command" | "tmux" | "desktop" | "terminal")[];
  /** Why the user's command did not take it, and why the desktop may not have shown it. */
  failures: { command?: string; desktop?: string };
}

/** Whether sending would wait for another program, which a hook must not. */
export function needsNotifier({ command }: Routes, env: Env): boolean {
  return command !== undefined || desktopCommand("", "", env).length > 0;
}

export async function sendAlert(alert: Alert, { command, tmux, tty }: Routes, env: Env): Promise<Sent> {
  const { title, body } = alert;
  const { ways, failures }: Sent = { ways: [], failures: {} };
  if (command) {
    failures.command = await notify([...command, title, body], alert, env);
    if (!failures.command) return { ways: ["command"], failures };
  }

  const clients: Client[] = tmux ? clientsOf(tmux, env) : [];
  if (tmux && showInTmux(tmux, clients, `${SIGNATURE}${title}: ${body}`, env)) ways.push("tmux");
  const desktop = desktopCommand(title, body, env);
  if (desktop.length > 0) {
    failures.desktop = await notify(desktop, alert, env) ?? (process.platform === "darwin" ? UNCONFIRMED : undefined);
    if (!failures.desktop) return { ways: [...ways, "desktop"], failures };
  }
  const terminals = tmux ? clients.map((client) => client.tty) : tty ? [tty] : [];
  if (terminals.filter((one) => writeToTerminal(one, notificationSequence(alert))).length > 0) ways.push("terminal");
  return { ways, failures };
}

/** Runs a notifier, and says what went wrong if it did not succeed. One that takes long is left running. */
function notify([program, ...args]: string[], { title, body, item }: Alert, env: Env): Promise<string | undefined> {
  const { promise, resolve } = Promise.withResolvers<string | undefined>();
  const child = childProcessModule().spawn(program!, args, {
    // Not the project's folder: a relative name must never find a program there.
    cwd: homeDir(env),
    env: { ...env, HANDBACK_TITLE: title, HANDBACK_BODY: body, HANDBACK_SESSION: item.session.replaceAll("\0", "") },
    stdio: ["pipe", "ignore", "ignore"],
    windowsHide: true,
  });
  child.on("error", (error) => resolve(`did not start: ${messageOf(error)}`));
  child.on(
    "exit",
    (status, signal) => resolve(status === 0 ? undefined : `ended with ${signal ?? `status ${status}`}`),
  );
  // A command need not read it.
  child.stdin?.on("error", () => {}).end(`${JSON.stringify({ ...item, alert: { title, body } })}\n`);
  const timer = setTimeout(() => (child.unref(), resolve("did not end in time")), NOTIFIER_MS);
  return promise.finally(() => clearTimeout(timer));
}

function desktopCommand(title: string, body: string, env: Env): string[] {
  // Over SSH, this machine's desktop is not the one that the user sees.
  if (env.SSH_CONNECTION) return [];
  const using = (name: string, ...args: string[]): string[] =>
    onPath(name, env).slice(0, 1).flatMap((path) => [path, ...args]);
  if (process.platform === "darwin") {
    return using("osascript", ...APPLESCRIPT.flatMap((line) => ["-e", line]), "--", title, body);
  }
  if (process.platform === "win32") return using("powershell", "-NoProfile", "-NonInteractive", "-Command", BALLOON);
  // The body may hold markup, and notify-send reads backslash escapes in it.
  const escaped = body.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;").replaceAll(
    "\\",
    "\\\\",
  );
  return using("notify-send", "--app-name=handback", "--", title, escaped);
}
