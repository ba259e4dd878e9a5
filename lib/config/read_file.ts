import * as v from "valibot";
import { messageOf } from "../base/errors.ts";
import { isRecord } from "../base/is_record.ts";
import { parseJsonc } from "../base/jsonc.ts";
import { readText } from "../base/read_text.ts";
import { type ConfigFile, configFileSchema } from "./schema.ts";

const MAX_BYTES = 256 * 1024;

export interface ReadResult {
  values: ConfigFile;
  warnings: string[];
}

/** Never throws: a broken file gives no values and a warning that says how to mend it. */
export async function readConfigFile(file: string): Promise<ReadResult> {
  try {
    const raw = await parseObject(readText(file, MAX_BYTES) ?? "");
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

async function parseObject(text: string): Promise<Record<string, unknown>> {
  const { value = {}, error } = parseJsonc(text);
  if (error) {
    const { causeOf, positionIn } = await import("../base/jsonc_error.ts");
    throw new Error(`${causeOf(error)} at ${positionIn(text, error.offset)}`);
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
