import type { HostSettings } from "../../lib/model/host_settings.ts";
import { userDir } from "./paths.ts";

const TIMEOUT_SECONDS = 30;
const WAIT_SECONDS = 24 * 3600;

const EVENTS: readonly string[] = [
  "SessionStart",
  "UserPromptSubmit",
  "PreToolUse",
  "PreSkillShellCommand",
  "PostToolUse",
  "PostToolUseFailure",
  "PermissionRequest",
  "PermissionDenied",
  "Notification",
  "Elicitation",
  "ElicitationResult",
  "SubagentStart",
  "SubagentStop",
  "Stop",
  "StopFailure",
  "Interrupt",
  "SessionEnd",
];

export const settings: HostSettings = {
  title: "Claude Code",
  programs: ["claude"],
  userDir,
  projectDir: ".claude",
  fileName: "settings.json",
  reads: { comments: false, trailingCommas: false, bom: true },
  layout: "grouped",
  entries: (command) =>
    Object.fromEntries(EVENTS.map((event) => [event, { type: "command", command, timeout: TIMEOUT_SECONDS }])),
  oldest: "2.1.96",
  newest: "2.1.358",
  eventsSince: {
    Elicitation: "2.1.75",
    ElicitationResult: "2.1.75",
    StopFailure: "2.1.78",
    PermissionDenied: "2.1.88",
    PreSkillShellCommand: "2.1.332",
    Interrupt: "2.1.335",
  },
  // At its timeout the hook is ended and the dialog stays.
  waitingEntry: (command) => ["PermissionRequest", { type: "command", command, timeout: WAIT_SECONDS }],
  // Git Bash when it is installed, PowerShell when not, and that can change after we install.
  windowsShell: "sh-or-powershell",
  autoBlocks: true,
  stepLeft: () => "start a new Claude Code session.",
};
