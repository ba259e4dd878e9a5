import type { HostSettings } from "../../lib/model/host_settings.ts";
import { userDir } from "./paths.ts";
import plugin from "./plugin.ts" with { type: "text" };

export const settings: HostSettings = {
  title: "OpenCode",
  programs: ["opencode"],
  userDir,
  projectDir: ".opencode",
  fileName: "plugins/handback.ts",
  reads: { comments: true, trailingCommas: true, bom: true },
  layout: "flat",
  entries: () => ({}),
  ownFile: (words, mark) =>
    `// ${mark}\n${plugin.replace(`["handback", "hook", "opencode"]`, () => JSON.stringify(words))}`,
  oldest: "1.19.5",
  windowsShell: "powershell",
  autoBlocks: true,
  stepLeft: () => "start OpenCode again.",
};
