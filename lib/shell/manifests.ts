import { dirname, join } from "node:path";
import { isRecord } from "../base/is_record.ts";
import { parseJsonc } from "../base/jsonc.ts";
import type { ShellEnv } from "./model.ts";

/** The nearest readable file with one of these names, in `dir` or above it. */
export function nearestFile(
  dir: string,
  names: readonly string[],
  shellEnv: ShellEnv,
): { dir: string; path: string; text: string } | undefined {
  for (let current = dir;; current = dirname(current)) {
    for (const name of names) {
      const text = shellEnv.read(join(current, name));
      if (text !== undefined) return { dir: current, path: join(current, name), text };
    }
    if (dirname(current) === current || shellEnv.exists(join(current, ".git"))) return undefined;
  }
}

/** The object under `key` in a JSON text that may have comments. Empty when there is none, or the text is broken. */
export function tableIn(text: string | undefined, key: string): Readonly<Record<string, unknown>> {
  try {
    const { value, error } = parseJsonc(text ?? "");
    const table = !error && isRecord(value) ? value[key] : undefined;
    return Object.assign(Object.create(null), typeof table === "object" ? table : {});
  } catch {
    return Object.create(null);
  }
}
