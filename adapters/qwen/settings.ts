import type { HostSettings } from "../../lib/model/host_settings.ts";
import { userDir } from "./paths.ts";

const TIMEOUT_SECONDS = 30;

/** The default on Windows is cmd.exe, which cannot read our quotes. */
const SHELL: Record<string, string> = process.platform === "win32" ? { shell: "powershell" } : {};

const EVENTS: readonly string[] = [
  "SessionStart",
  "UserPromptSubmit",
  "PermissionRequest",
  "PreToolUse",
  "PostToolUse",
  "PostToolUseFailure",
  "Notification",
  "SubagentStart",
  "SubagentStop",
  "Stop",
  "StopFailure",
  "SessionEnd",
];

export const settings: HostSettings = {
  title: "Qwen Code",
  programs: ["qwen"],
  userDir,
  projectDir: ".qwen",
  fileName: "settings.json",
  reads: { comments: true, trailingCommas: false, bom: false },
  layout: "grouped",
  entries: (command) =>
    Object.fromEntries(
      EVENTS.map((
        event,
      ) => [event, { type: "command", name: "handback", command, timeout: TIMEOUT_SECONDS, ...SHELL }]),
    ),
  oldest: "0.24.4",
  newest: "0.24.4",
  windowsShell: "sh-or-powershell",
  autoBlocks: true,
  stepLeft: () => "start a new Qwen Code session.",
};
