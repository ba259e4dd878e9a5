import type { Protected } from "../../lib/model/guard.ts";

export const protects: Protected = {
  programs: "gemini",
  files: [".gemini/settings.json", ".gemini/.env"],
  switchesOff: /hooksConfig[^}]{0,200}(?:enabled\W{1,8}false|\bdisabled\b)|HANDBACK_DISABLE/i,
};
