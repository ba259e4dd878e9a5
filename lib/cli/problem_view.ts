import type { Problem } from "../app/problems.ts";
import { oneLine } from "../base/printable.ts";

/** Indented lines that are safe to print. */
export function describeProblems(problems: readonly Problem[]): string[] {
  return problems.flatMap(({ rule, message, lines = [] }) => [
    `  ${oneLine(message, 600)} [${oneLine(rule, 60)}]`,
    ...lines.map((line) => `    ${oneLine(line)}`),
  ]);
}
