import { isRecord } from "./is_record.ts";
import { parseJsonc } from "./jsonc.ts";
import { readText } from "./read_text.ts";

const MAX_BYTES = 4 * 1024 * 1024;

/** The value at `keys` in a JSON file with comments. Undefined for a file that is missing or holds something else. */
export function valueIn(file: string, ...keys: string[]): unknown {
  try {
    const document = parseJsonc(readText(file, MAX_BYTES) ?? "").value;
    return keys.reduce((value, key) => isRecord(value) ? value[key] : undefined, document);
  } catch {
    return undefined;
  }
}
