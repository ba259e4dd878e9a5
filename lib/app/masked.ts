// Earlier versions stored what users and agents wrote without masking it, so it is masked as it is given out.
import { memo } from "../base/memo.ts";
import { maskText } from "../base/secrets.ts";

/** The fields of an output that hold such text, whole or in a list. */
const WRITTEN: ReadonlySet<string> = new Set([
  ...["prompt", "laterPrompts", "task", "label", "answers", "headline", "title", "detail", "options", "text"],
  ...["command", "what", "part", "subject", "summary", "message", "testsNote", "said", "fact", "sendBack", "owed"],
]);

/** Masks `output` in place. */
export function masked<T>(output: T): T {
  const mask = memo(maskText);
  function walk(value: unknown, isWritten: boolean): unknown {
    if (typeof value === "string") return isWritten ? mask(value) : value;
    if (typeof value !== "object" || value === null) return value;
    if (Array.isArray(value)) return value.map((one) => walk(one, isWritten));
    const fields = value as Record<string, unknown>;
    // Every version has masked a request as it stored it, and a second mask could hide what it would run.
    if (fields.kind === "permission") return value;
    for (const name in fields) {
      const field = fields[name];
      const next = typeof field === "object" || WRITTEN.has(name) ? walk(field, WRITTEN.has(name)) : field;
      if (next !== field) fields[name] = next;
    }
    return value;
  }
  return walk(output, false) as T;
}
