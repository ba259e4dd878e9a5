// Gets an alert to the user.
import type { ChildProcess } from "node:child_process";
import type { Place } from "../../model/attention.ts";
import { type Alert, notificationSequence, SIGNATURE } from "../../model/verdict.ts";
import { childProcessModule } from "../../base/lazy_modules.ts";
import { onPath } from "../../base/on_path.ts";
import { type Env, homeDir } from "../../base/paths.ts";
import { type Client, showInTmux, writeToTerminal } from "./tmux_alert.ts";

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
  clients: Client[];
  /** The host would pass the alert on to its terminal. */
  relays?: boolean;
  /** The terminal that the agent runs in. */
  tty?: string;
}

export interface Sent {
  ways: ("command" | "tmux" | "desktop" | "terminal" | "host")[];
  /** The user's command or the desktop's notifier, which has been started. */
  notifier?: ChildProcess;
}

/** With the way `host`, the caller is to hand the alert to the host. */
export function sendAlert(alert: Alert, { command, tmux, clients, relays, tty }: Routes, env: Env): Sent {
  const { title, body } = alert;
  if (command) return { ways: ["command"], notifier: start([...command, title, body], alert, env) };
  if (relays && !tmux) return { ways: ["host"] };

  // Over SSH, this machine's desktop is not the one that the user sees.
  const desktop = env.SSH_CONNECTION ? [] : desktopCommand(title, body, env);
  const notifier = desktop.length > 0 ? start(desktop, alert, env) : undefined;
  const terminals = notifier ? [] : tmux ? clients.map((client) => client.tty) : tty ? [tty] : [];
  const reached = terminals.filter((terminal) => writeToTerminal(terminal, notificationSequence(alert)));
  if (tmux) showInTmux(tmux, clients, `${SIGNATURE}${title}: ${body}`, env);
  const ways = [
    clients.length > 0 && "tmux" as const,
    notifier && "desktop" as const,
    reached.length > 0 && "terminal" as const,
  ].filter((way) => typeof way === "string");
  return { ways: ways.length === 0 && relays ? ["host"] : ways, notifier };
}

function start([program, ...args]: string[], { title, body, item }: Alert, env: Env): ChildProcess {
  const child = childProcessModule().spawn(program!, args, {
    // Not the project's folder: a relative name must never find a program there.
    cwd: homeDir(env),
    env: { ...env, HANDBACK_TITLE: title, HANDBACK_BODY: body, HANDBACK_SESSION: item.session.replaceAll("\0", "") },
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
    windowsHide: true,
  });
  // A command need not read it.
  child.stdin?.on("error", () => {}).end(`${JSON.stringify({ ...item, alert: { title, body } })}\n`);
  return child;
}

function desktopCommand(title: string, body: string, env: Env): string[] {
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
