import type { Protected } from "../../lib/model/guard.ts";

export const protects: Protected = {
  programs: "qwen",
  files: [".qwen/settings.json", ".qwen/.env"],
  switchesOff: /disableAllHooks\W{1,8}true|QWEN_CODE_(?:SAFE_MODE|SIMPLE)|HANDBACK_DISABLE/i,
};
