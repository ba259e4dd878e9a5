import type { Protected } from "../../lib/model/guard.ts";

export const protects: Protected = {
  programs: "codex",
  files: [".codex/hooks.json", ".codex/config.toml"],
  speaksForUser: /^codex (?:-\S+ (?:[^-\s]\S* )?){0,10}(?:queue|app-server proxy)(?: |$)|app-server-control/,
  switchesOff: /(?:\b|\\n|codex_)hooks\s*=\s*false|^features disable (?:codex_)?hooks\b|HANDBACK_DISABLE/,
};
