import { isNamed } from "../../base/names.ts";
import type { Config } from "../../config/config.ts";

/** `git.*` names a family. The rules that protect the guard itself cannot be disabled. */
export function isDisabled(id: string, { disable }: Config["guard"]): boolean {
  return !id.startsWith("self.") &&
    disable.some((name) => isNamed(id, name));
}
