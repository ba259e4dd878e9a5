import { readFileSync, statSync } from "node:fs";
import * as v from "valibot";
import { messageOf } from "../base/errors.ts";
import { decodeText } from "../base/decode.ts";
import { isRecord } from "../base/is_record.ts";
import { type ConfigFile, configFileSchema } from "./schema.ts";

const MAX_BYTES = 256 * 1024;
/** What is never closed is matched too, and kept: else each later opening would be read to the end again. */
const STRING_OR_COMMENT = /("(?:[^"\\\n]|\\.)*"?)|\/\/[^\r\n]*|\/\*[^]*?\*\/|(\/\*[^]*)/g;

export interface ReadResult {
  values: ConfigFile;
  warnings: string[];
}

/** Never throws: a broken file gives no values and a warning that says how to mend it. */
export async function readConfigFile(file: string): Promise<ReadResult> {
  try {
    const raw = await parseJsonc(readText(file));
    const result = v.safeParse(configFileSchema, raw);
    if (!result.success) throw new Error(describeIssue(result.issues[0]));
    const unknown = unknownKeys(raw, result.output);
    return {
      values: result.output,
      warnings: unknown.map((key) => `${file}: "${key}" is not a setting. \`handback config\` lists them all.`),
    };
  } catch (error) {
    return { values: {}, warnings: [`${file} is ignored until you mend it: ${messageOf(error)}.`] };
  }
}

function readText(file: string): string {
  const stats = statSync(file);
  // A cloned project could link its config to a pipe or a device, and reading that would never end.
  if (!stats.isFile()) throw new Error("it is not a regular file");
  if (stats.size > MAX_BYTES) throw new Error(`it is larger than ${MAX_BYTES / 1024} KB`);
  return decodeText(readFileSync(file));
}

async function parseJsonc(text: string): Promise<unknown> {
  let value: unknown;
  try {
    // Loading the real parser costs a fifth of a hook's time, so plain comments do without it.
    value = JSON.parse(text.replace(STRING_OR_COMMENT, "$1$2 ").trim() || "{}");
  } catch {
    value = (await import("./parse_jsonc.ts")).parseJsonc(text);
  }
  if (!isRecord(value)) throw new Error("it must hold one object, { … }");
  return value;
}

function describeIssue(issue: v.BaseIssue<unknown>): string {
  const key = v.getDotPath(issue);
  return issue.kind === "schema"
    ? `${key} must be ${issue.expected?.replace(/[()]/g, "").replaceAll(" |", " or")}, not ${issue.received}`
    : `${key}: ${issue.message.toLowerCase()}`;
}

function unknownKeys(given: unknown, kept: unknown, prefix = ""): string[] {
  if (typeof given !== "object" || given === null || typeof kept !== "object" || kept === null) return [];
  return Object.entries(given).flatMap(([key, value]) =>
    Object.hasOwn(kept, key) ? unknownKeys(value, Reflect.get(kept, key), `${prefix}${key}.`) : [prefix + key]
  );
}
