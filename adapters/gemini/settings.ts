import type { HostSettings } from "../../lib/model/host_settings.ts";
import { userDir } from "./paths.ts";

const TIMEOUT_MS = 30_000;

// Not PreCompress: it fires before every request, whether or not anything is compressed.
const EVENTS: readonly string[] = [
  "SessionStart",
  "BeforeAgent",
  "BeforeTool",
  "AfterTool",
  "Notification",
  "AfterAgent",
  "SessionEnd",
];

export const settings: HostSettings = {
  title: "Gemini CLI",
  programs: ["gemini"],
  userDir,
  projectDir: ".gemini",
  fileName: "settings.json",
  reads: { comments: true, trailingCommas: false, bom: false },
  layout: "grouped",
  entries: (command) =>
    Object.fromEntries(
      EVENTS.map((event) => [event, { type: "command", name: "handback", command, timeout: TIMEOUT_MS }]),
    ),
  oldest: "0.60.0",
  newest: "0.72.0",
  // If the binary is gone, status 127 would block every prompt. This form suits bash and PowerShell.
  commandEnding: "; exit 0",
  windowsShell: "powershell",
  autoBlocks: true,
  stepLeft: () => "start a new Gemini CLI session, in a folder that it trusts.",
};
