import type { HostSettings } from "../../lib/model/host_settings.ts";
import { userDir } from "./paths.ts";

const TIMEOUT_SECONDS = 30;

// Spelt so, events come with Claude Code's field names. Not PermissionRequest: it fires even when nothing is asked.
const EVENTS: readonly string[] = [
  "SessionStart",
  "UserPromptSubmit",
  "PreToolUse",
  "PostToolUse",
  "PostToolUseFailure",
  "Notification",
  "SubagentStop",
  "Stop",
  "SessionEnd",
];

export const settings: HostSettings = {
  title: "GitHub Copilot CLI",
  programs: ["copilot"],
  userDir,
  projectDir: ".github",
  fileName: "hooks/handback.json",
  reads: { comments: false, trailingCommas: false, bom: false },
  layout: "grouped",
  required: { version: 1 },
  entries: (command) =>
    Object.fromEntries(EVENTS.map((event) => [event, { type: "command", command, timeout: TIMEOUT_SECONDS }])),
  oldest: "1.0.102",
  newest: "1.0.102",
  // If the binary is gone, the shell's failure would deny every tool call.
  commandEnding: "; exit 0",
  windowsShell: "powershell",
  autoBlocks: true,
  stepLeft: () => "start a new Copilot session, in a folder that it trusts.",
};
