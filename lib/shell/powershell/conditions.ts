// The `if` statements that a script's own parameters decide.
import { isCertain } from "../model.ts";
import type { Scope } from "./scope.ts";

const TEST = /^(?:else)?if\s*\(\s*(-not |!)?\s*\$(\w+)(?:\.IsPresent)?\s*(?:-(eq|ne) (['"])([\w -]*)\4\s*)?\)/i;

/** Notes the parameters that were just bound, unless the script may change them. */
export function fixParameters(names: readonly string[], { session, args, start }: Scope): void {
  const { text, variables, fixed } = session;
  if (!start.positionals?.every((word) => isCertain(word) && !/^-\w+:/.test(word.text))) return;
  const body = text.replace(/param\s*\([^]*?\)\s*(?:;|$)(?!\s*(?:\[|\$\w+\s*[,)]))/im, "");
  for (const name of names.filter((one) => /^\w+$/.test(one))) {
    if (RegExp(`\\$(?:\\w+:)?${name}\\s*(?:[-+]?=|in\\b)|\\[\\w+\\]\\s*\\$${name}\\b`, "i").test(body)) continue;
    const [value, ...more] = variables.get(name) ?? [];
    if (RegExp(`\\[switch\\]\\s*\\$${name}\\s*[,)]`, "i").test(text)) {
      fixed.set(name, args.some((arg) => arg.name !== undefined && name.startsWith(arg.name)));
    } else if (value && isCertain(value) && more.length === 0) fixed.set(name, value.text.toLowerCase());
  }
}

/** Whether this `if`, `elseif` or `else` holds. Undefined when only running it would tell. */
export function clauseHolds(source: string, { session }: Scope): boolean | undefined {
  if (/^else\b/i.test(source)) return true;
  const [, negated, name = "", operator, , wanted] = TEST.exec(source.toLowerCase()) ?? [];
  const value = session.fixed.get(name);
  if (typeof value === "boolean") return operator ? undefined : value !== Boolean(negated);
  return value !== undefined && operator && !negated ? (value === wanted) === (operator === "eq") : undefined;
}
