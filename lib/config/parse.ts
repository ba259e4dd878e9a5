import * as v from "valibot";
import { isRecord } from "../base/is_record.ts";
import { parseJsonc } from "../base/jsonc.ts";
import { oneLine } from "../base/printable.ts";
import { ruleProblem } from "./guard_rules.ts";
import { describeIssue, pathOf, unknownKeys } from "./problems.ts";
import { type ConfigFile, configFileSchema } from "./schema.ts";

const MAX_PROBLEMS = 10;

export interface ParsedConfig {
  values: ConfigFile;
  /** Each says what was left out, and how to mend it. */
  problems: string[];
  /** What was left out may have said how long to keep things. */
  doubtsRetention: boolean;
}

/** A wrong value costs only itself. Throws why the text as a whole cannot be read. */
export async function parseConfig(text: string): Promise<ParsedConfig> {
  const raw = await parseObject(text);
  const badRules = removeBadRules(raw);
  const { issues = [] } = v.safeParse(configFileSchema, raw);
  const wrong = [...new Map(issues.map(pathOf).map((path) => [path.join(), path])).values()];
  // From the end, so that a list's other items keep their places.
  for (const path of wrong.toReversed()) remove(raw, path);
  const values = v.parse(configFileSchema, raw);
  const unknown = unknownKeys(raw, values);
  const problems = [
    ...badRules,
    ...issues.map((issue) => `${describeIssue(issue)}. That value is ignored until you mend it.`),
    ...unknown.map((key) => `"${oneLine(key, 80)}" is not a setting. \`handback config\` lists them all.`),
  ];
  const more = problems.splice(MAX_PROBLEMS).length;
  if (more > 0) problems.push(`mend these to see ${more} more.`);
  const doubtsRetention = [...wrong, ...unknown.map((key) => key.split("."))].some(([group]) =>
    group === "retention" || group === "checkpoints" || !Object.hasOwn(configFileSchema.entries, String(group))
  );
  return { values, problems, doubtsRetention };
}

function remove(raw: Record<string, unknown>, path: unknown[]): void {
  // A program without one of its arguments would be another command.
  const keys = path[0] === "notify" ? path.slice(0, 2) : path;
  const parent = keys.slice(0, -1).reduce<unknown>((value, key) => Reflect.get(Object(value), String(key)), raw);
  if (Array.isArray(parent)) parent.splice(Number(keys.at(-1)), 1);
  else if (isRecord(parent)) delete parent[String(keys.at(-1))];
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
