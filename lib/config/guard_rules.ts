import * as v from "valibot";
import { messageOf } from "../base/errors.ts";
import { isRecord } from "../base/is_record.ts";
import { oneLine } from "../base/printable.ts";
import { parseUserCommand } from "../model/command_form.ts";
import { describeIssue } from "./problems.ts";
import { guardRuleSchema } from "./schema.ts";

/** Why this item of `guard.rules` cannot be used, and the fix. Undefined when it can. */
export function ruleProblem(rule: unknown, index: number): string | undefined {
  const cause = causeOf(rule);
  if (cause === undefined) return undefined;
  const id = isRecord(rule) && typeof rule.id === "string" ? ` ("${oneLine(rule.id, 60)}")` : "";
  return `guard rule ${index + 1}${id} is ignored until you mend it: ${cause}.`;
}

function causeOf(rule: unknown): string | undefined {
  const result = v.safeParse(guardRuleSchema, rule);
  if (!result.success) {
    return `${describeIssue(result.issues[0])}. Write it as { "id": "acme.wipe", "command": "acme wipe" }`;
  }
  try {
    parseUserCommand(result.output.command);
    return undefined;
  } catch (error) {
    return oneLine(messageOf(error), 300);
  }
}
