import type { Protected } from "../../lib/model/guard.ts";

export const protects: Protected = {
  programs: "cursor cursor-agent",
  files: [".cursor/hooks.json"],
  switchesOff: /HANDBACK_DISABLE/,
};
