import * as v from "valibot";
import { oneLine } from "../base/printable.ts";

export function describeIssue(issue: v.BaseIssue<unknown>, parent?: string): string {
  const key = [parent, v.getDotPath(issue)].filter(Boolean).join(".") || "it";
  // Of a value that can have several shapes, the fault lies within the shape that it has.
  const inner = issue.issues?.find(({ path }) => path);
  if (inner) return describeIssue(inner, key);
  if (issue.type === "min_length") return `${key} must not be empty`;
  if (issue.kind !== "schema") return `${key}: ${issue.message.toLowerCase()}`;
  if (issue.input === undefined) return `${key} is missing`;
  return `${key} must be ${issue.expected?.replace(/[()]/g, "").replaceAll(" |", " or")}, not ${
    oneLine(issue.received, 80)
  }`;
}

/** The keys that lead to the wrong value. */
export function pathOf({ path, issues }: v.BaseIssue<unknown>): unknown[] {
  const inner = issues?.find((issue) => issue.path);
  return [...path?.map(({ key }) => key) ?? [], ...inner ? pathOf(inner) : []];
}

/** The dotted keys of `given` that validation left out of `kept`. */
export function unknownKeys(given: unknown, kept: unknown, prefix = ""): string[] {
  if (typeof given !== "object" || given === null || typeof kept !== "object" || kept === null) return [];
  return Object.entries(given).flatMap(([key, value]) =>
    Object.hasOwn(kept, key) ? unknownKeys(value, Reflect.get(kept, key), `${prefix}${key}.`) : [prefix + key]
  );
}
