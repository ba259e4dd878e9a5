import { spawn } from "node:child_process";
import type { Alert } from "../../model/verdict.ts";
import { onPath } from "../../base/on_path.ts";
import { type Env, homeDir } from "../../base/paths.ts";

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

/** Starts the user's command, or the desktop's notifier, and does not wait for it. */
export function sendAlert(
  { title, body }: Alert,
  session: string,
  command: readonly string[] | undefined,
  env: Env,
  onError: (error: Error) => void,
): void {
  const [program, ...args] = command ? [...command, title, body] : desktopCommand(title, body, env);
  if (!program) return;
  spawn(program, args, {
    // Not the project's folder: a relative name must never find a program there.
    cwd: homeDir(env),
    env: { ...env, HANDBACK_TITLE: title, HANDBACK_BODY: body, HANDBACK_SESSION: session.replaceAll("\0", "") },
    detached: true,
    stdio: "ignore",
    windowsHide: true,
  }).on("error", onError).unref();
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
