import type { Protected } from "../../lib/model/guard.ts";

export const protects: Protected = {
  programs: "copilot",
  files: [
    ".copilot/hooks/handback.json",
    ".copilot/settings.json",
    ".copilot/config.json",
    ".github/hooks/handback.json",
    ".github/copilot/settings.json",
    ".github/copilot/settings.local.json",
  ],
  switchesOff: /disableAllHooks\W{1,8}true|HANDBACK_DISABLE/i,
};
