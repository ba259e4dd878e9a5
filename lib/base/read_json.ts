import { parse } from "jsonc-parser";
import { isRecord } from "./is_record.ts";
import { headOf } from "./json_lines.ts";

const MAX_BYTES = 4 * 1024 * 1024;

/** The value at `keys` in a JSON file with comments. Undefined for a file that is missing or holds something else. */
export function valueIn(file: string, ...keys: string[]): unknown {
  const document: unknown = parse(headOf(file, MAX_BYTES).replace(/^\ufeff/, ""), [], { allowTrailingComma: true });
  return keys.reduce((value, key) => isRecord(value) ? value[key] : undefined, document);
}
