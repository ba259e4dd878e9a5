import type { HostSettings } from "../../lib/model/host_settings.ts";
import { pluginText } from "../common/plugin_text.ts";
import { userDir } from "./paths.ts";
import plugin from "./plugin.ts" with { type: "text" };
import v1 from "./plugin_v1.ts" with { type: "text" };
import v2 from "./plugin_v2.ts" with { type: "text" };

export const settings: HostSettings = {
  title: "OpenCode",
  programs: ["opencode"],
  userDir,
  projectDir: ".opencode",
  fileName: "plugins/handback.ts",
  reads: { comments: true, trailingCommas: true, bom: true },
  layout: "flat",
  entries: () => ({}),
  ownFile: (words, mark) => pluginText(words, mark, v1, v2, plugin),
  oldest: "1.19.5",
  newest: "2.2.5",
  windowsShell: "powershell",
  autoBlocks: true,
  stepLeft: () => "start OpenCode again.",
};
