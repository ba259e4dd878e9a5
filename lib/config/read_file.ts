import * as v from "valibot";
import { messageOf } from "../base/errors.ts";
import { isRecord } from "../base/is_record.ts";
import { parseJsonc } from "../base/jsonc.ts";
import { oneLine } from "../base/printable.ts";
import { readText } from "../base/read_text.ts";
import { ruleProblem } from "./guard_rules.ts";
import { describeIssue, unknownKeys } from "./problems.ts";
import { type ConfigFile, configFileSchema } from "./schema.ts";

const MAX_BYTES = 256 * 1024;
const MAX_WARNINGS = 10;

export interface ReadResult {
  /** Empty when the file could not be read. */
  text: string;
  values: ConfigFile;
  warnings: string[];
}

/** Never throws: a broken file gives no values, and a warning that says how to mend it. A bad guard rule costs only itself. */
export async function readConfigFile(file: string, knownText?: string): Promise<ReadResult> {
  let text = "";
  try {
    text = knownText ?? readText(file, MAX_BYTES) ?? "";
    const raw = await parseObject(text);
    const badRules = removeBadRules(raw);
    const result = v.safeParse(configFileSchema, raw, { abortEarly: true });
    if (!result.success) throw new Error(describeIssue(result.issues[0]));
    const unknown = unknownKeys(raw, result.output)
      .map((key) => `"${oneLine(key, 80)}" is not a setting. \`handback config\` lists them all.`);
    const problems = [...badRules, ...unknown];
    const more = problems.splice(MAX_WARNINGS).length;
    if (more > 0) problems.push(`mend these to see ${more} more.`);
    return { text, values: result.output, warnings: problems.map((problem) => `${file}: ${problem}`) };
  } catch (error) {
    const cause = error instanceof RangeError ? "it is nested too deeply" : messageOf(error);
    return { text, values: {}, warnings: [`${file} is ignored until you mend it: ${cause}.`] };
  }
}

/** Returns what was wrong with each. */
function removeBadRules({ guard }: Record<string, unknown>): string[] {
  if (!isRecord(guard) || guard.rules === undefined) return [];
  const { rules } = guard;
  if (!Array.isArray(rules)) {
    delete guard.rules;
    return ["guard.rules is ignored until you mend it: it must be a list, [ … ]."];
  }
  const problems = rules.map(ruleProblem);
  guard.rules = rules.filter((_, index) => problems[index] === undefined);
  return problems.filter((problem) => problem !== undefined);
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
