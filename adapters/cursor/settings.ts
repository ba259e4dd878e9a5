import type { HostSettings } from "../../lib/model/host_settings.ts";
import { userDir } from "./paths.ts";

const TIMEOUT_SECONDS = 30;

const EVENTS: readonly string[] = [
  "sessionStart",
  "beforeSubmitPrompt",
  "preToolUse",
  "postToolUse",
  "postToolUseFailure",
  "preCompact",
  "afterAgentResponse",
  "stop",
  "sessionEnd",
];

export const settings: HostSettings = {
  title: "Cursor",
  programs: ["cursor-agent", "cursor"],
  userDir,
  projectDir: ".cursor",
  fileName: "hooks.json",
  reads: { comments: true, trailingCommas: false, bom: false },
  layout: "flat",
  required: { version: 1 },
  entries: (command) => Object.fromEntries(EVENTS.map((event) => [event, { command, timeout: TIMEOUT_SECONDS }])),
  // Older versions put `& ` before the command, so it must need none of its own.
  windowsShell: "sh-or-powershell",
  autoBlocks: false,
  stepLeft: () => "start a new chat in Cursor. This adapter follows Cursor's documentation, and was never run with it.",
};
