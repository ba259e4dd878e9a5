import { dirname, join } from "node:path";
import type { ShellEnv } from "./model.ts";

const STRING_OR_COMMENT = /("(?:[^"\\\n]|\\.)*"?)|\/\/.*|\/\*[^]*?(?:\*\/|$)/g;
const STRING_OR_LAST_COMMA = /("(?:[^"\\\n]|\\.)*"?)|,(?=\s*[}\]])/g;

/** The nearest readable file with one of these names, in `dir` or above it. */
export function nearestFile(
  dir: string,
  names: readonly string[],
  shellEnv: ShellEnv,
): { dir: string; text: string } | undefined {
  for (let current = dir;; current = dirname(current)) {
    for (const name of names) {
      const text = shellEnv.read(join(current, name));
      if (text !== undefined) return { dir: current, text };
    }
    if (dirname(current) === current || shellEnv.exists(join(current, ".git"))) return undefined;
  }
}

/** The object under `key` in a JSON text that may have comments. Empty when there is none, or the text is broken. */
export function tableIn(text: string | undefined, key: string): Readonly<Record<string, unknown>> {
  try {
    // jsonc-parser would cost every hook its load time, and positions are of no use here.
    const table: unknown = JSON.parse(
      (text ?? "{}").replace(STRING_OR_COMMENT, "$1").replace(STRING_OR_LAST_COMMA, "$1"),
    )[key];
    return Object.assign(Object.create(null), typeof table === "object" ? table : {});
  } catch {
    return Object.create(null);
  }
}
