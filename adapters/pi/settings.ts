import type { HostSettings } from "../../lib/model/host_settings.ts";
import { pluginText } from "../common/plugin_text.ts";
import { userDir } from "./paths.ts";
import plugin from "./plugin.ts" with { type: "text" };

export const settings: HostSettings = {
  title: "pi",
  programs: ["pi"],
  userDir,
  projectDir: ".pi",
  fileName: "extensions/handback.ts",
  reads: { comments: true, trailingCommas: true, bom: true },
  layout: "flat",
  entries: () => ({}),
  ownFile: (words, mark) => pluginText(words, mark, plugin),
  oldest: "1.10.0",
  newest: "1.10.0",
  windowsShell: "powershell",
  autoBlocks: true,
  stepLeft: (scope) => scope === "project" ? "start pi again, and trust the project." : "start pi again.",
};
