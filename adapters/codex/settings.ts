import type { HostSettings } from "../../lib/model/host_settings.ts";
import { userDir } from "./paths.ts";

const TIMEOUT_SECONDS: Readonly<Record<string, number>> = {
  SessionStart: 30,
  UserPromptSubmit: 30,
  PreToolUse: 30,
  PostToolUse: 30,
  PermissionRequest: 30,
  SubagentStart: 30,
  SubagentStop: 30,
  PostCompact: 30,
  Stop: 30,
  // Codex caps these two, and warns of a longer timeout.
  Interrupt: 3,
  SessionEnd: 3,
};

export const settings: HostSettings = {
  title: "Codex",
  programs: ["codex"],
  userDir,
  projectDir: ".codex",
  fileName: "hooks.json",
  reads: { comments: false, trailingCommas: false, bom: false },
  layout: "grouped",
  entries: (command) =>
    Object.fromEntries(
      Object.entries(TIMEOUT_SECONDS).map(([event, timeout]) => [event, { type: "command", command, timeout }]),
    ),
  oldest: "0.160.0",
  newest: "0.177.3",
  windowsShell: "powershell",
  afterMove: "Codex trusts a hook by its position, so trust them again in /hooks.",
  autoBlocks: false,
  stepLeft: (scope) =>
    `open Codex${scope === "project" ? " here, trust the project" : ""}, type /hooks and trust the handback hooks. ` +
    "Until then Codex skips them.",
};
