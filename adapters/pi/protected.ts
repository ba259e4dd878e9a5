import type { Protected } from "../../lib/model/guard.ts";

export const protects: Protected = {
  programs: "pi",
  files: [".pi/agent/extensions/handback.ts", ".pi/extensions/handback.ts"],
  switchesOff: /--no-extensions|\s-ne\b|HANDBACK_DISABLE/,
};
