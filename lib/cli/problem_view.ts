import type { Problem } from "../app/problems.ts";
import { oneLine } from "../base/printable.ts";

/** Indented lines that are safe to print. */
export function describeProblems(problems: readonly Problem[]): string[] {
  return problems.flatMap(({ rule, message, lines = [] }) => [
    `  ${oneLine(message, 600)} [${oneLine(rule, 60)}]`,
    ...lines.map((line) => `    ${oneLine(line)}`),
  ]);
}

const WORDS: readonly [rule: string, word: string][] = [
  ["tests.weakened", "weakened"],
  ["claim.", "false claim"],
  ["turn.loss", "lost work"],
  ["lock.", "broke a lock"],
  ["turn.error", "API error"],
  ["report.broken", "broken"],
  ["turn.stopped", "stopped"],
];

/** A word for each kind of problem, the worst first. */
export function damageWords(problems: readonly Problem[]): string[] {
  return WORDS.filter(([start]) => problems.some(({ rule }) => rule.startsWith(start))).map(([, word]) => word);
}
