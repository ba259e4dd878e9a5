import type { Env } from "../base/paths.ts";

export const PARTS = ["report", "tests", "guard", "secrets", "footer", "notify"] as const;

/** The names in HANDBACK_DISABLE, or "all". */
export function disabledParts(env: Env): "all" | string[] {
  if (!env.HANDBACK_DISABLE) return [];
  const names = env.HANDBACK_DISABLE.toLowerCase().split(/[\s,]+/);
  if (names.some((name) => ["1", "true", "yes", "all"].includes(name))) return "all";
  return names.filter((name) => !["", "0", "false", "no"].includes(name));
}
