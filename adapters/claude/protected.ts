import type { Protected } from "../../lib/model/guard.ts";

export const protects: Protected = {
  programs: "claude",
  files: [".claude/settings.json", ".claude/settings.local.json"],
  switchesOff: /disableAllHooks\W{1,8}true|HANDBACK_DISABLE|handback@[\w-]+\W{1,8}false/i,
};
