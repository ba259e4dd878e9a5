import type { Protected } from "../../lib/model/guard.ts";

export const protects: Protected = {
  programs: "opencode",
  files: [".config/opencode/plugins/handback.ts", ".opencode/plugins/handback.ts"],
  speaksForUser: /^opencode (?:attach\b|run (?:.* )?--attach\b)/,
  switchesOff: /OPENCODE_PURE|HANDBACK_DISABLE/,
};
