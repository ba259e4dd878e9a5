// Tests whose outcome follows from the text, so that only the branch which would run is walked.
import type { AndOr, Case, CaseItem, CompoundList, PipelineNode, TestExpression, Word as WordNode } from "unbash";
import { isCertain, UNSET } from "../model.ts";
import type { Scope } from "./scope.ts";
import { expandWhole, variable } from "./words.ts";

/** Undefined when only running it would tell. */
type Outcome = boolean | undefined;

const HAS_EFFECT = /\$\(|`|[<>]\(|\$\{\w+:?=/;
const COMPARES: Readonly<Record<string, (a: number, b: number) => boolean>> = {
  "-eq": (a, b) => a === b,
  "-ne": (a, b) => a !== b,
  "-gt": (a, b) => a > b,
  "-ge": (a, b) => a >= b,
  "-lt": (a, b) => a < b,
  "-le": (a, b) => a <= b,
};
const SIGNS: Readonly<Record<string, string>> = {
  "==": "-eq",
  "!=": "-ne",
  ">": "-gt",
  ">=": "-ge",
  "<": "-lt",
  "<=": "-le",
};

export function certainText(node: WordNode, scope: Scope): string | undefined {
  if (HAS_EFFECT.test(node.text) || /\$\{?[@*]/.test(node.text)) return undefined;
  const word = expandWhole(node, scope, () => undefined);
  const text = word.text.replaceAll(UNSET, "");
  return isCertain({ ...word, text }) ? text : undefined;
}

/** Whether a test succeeds. One that has an outcome runs nothing else, and need not be walked. */
export function outcomeOf(node: PipelineNode | AndOr, scope: Scope): Outcome {
  const source = (): string => scope.source.slice(node.pos, node.end);
  switch (node.type) {
    case "TestCommand":
      return HAS_EFFECT.test(source()) ? undefined : testOutcome(node.expression, scope);
    case "ArithmeticCommand":
      return sumOutcome(source().slice(2, -2), scope);
    case "BraceGroup":
      return clauseOutcome(node.body, scope);
    case "Pipeline": {
      const outcome = node.commands.length === 1 ? outcomeOf(node.commands[0]!, scope) : undefined;
      return node.prefixes.filter(({ type }) => type === "Negation").length % 2 === 1 ? not(outcome) : outcome;
    }
    case "AndOr": {
      let outcome = outcomeOf(node.commands[0]!, scope);
      for (const [at, operator] of node.operators.entries()) {
        if (outcome === undefined && !onlyTests(node.commands[at]!, scope)) return undefined;
        const next = node.commands[at + 1]!;
        if (outcome !== (operator === "||")) outcome = combined([outcome, outcomeOf(next, scope)], operator);
      }
      return outcome;
    }
    case "Command": {
      const name = node.name && node.redirects.length === 0 ? certainText(node.name, scope) : undefined;
      if (name === undefined || HAS_EFFECT.test(source())) return undefined;
      const defined = scope.shell.functions.get(name);
      if (defined) {
        // It sees no arguments and no other function, so a function that calls itself has no outcome.
        const shell = { ...scope.shell, functions: new Map(), positionals: undefined };
        const { body } = defined.node;
        return body.type === "BraceGroup" ? outcomeOf(body, { ...scope, shell, source: defined.source }) : undefined;
      }
      if (name === "true" || name === ":" || name === "false") return name !== "false";
      if (name !== "[" && name !== "test") return undefined;
      return wordsOutcome(
        node.args.slice(0, name === "[" ? -1 : undefined).map((arg) => {
          const text = arg.type === "Word" ? certainText(arg, scope) : undefined;
          // Unquoted, an empty value is no argument at all.
          return text === "" && !/["']/.test(arg.text) ? undefined : text;
        }),
      );
    }
    default:
      return undefined;
  }
}

export function clauseOutcome({ commands }: CompoundList, scope: Scope): Outcome {
  return commands.length === 1 && !commands[0]!.background ? outcomeOf(commands[0]!.command, scope) : undefined;
}

/** The one item of a `case` that runs, or none. Undefined when that cannot be told. */
export function chosenItems({ word, items }: Case, scope: Scope): CaseItem[] | undefined {
  const subject = certainText(word, scope);
  if (subject === undefined) return undefined;
  for (const item of items) {
    for (const pattern of item.pattern) {
      const fits = matches(subject, pattern, scope);
      if (fits === undefined) return undefined;
      if (fits) return (item.terminator ?? ";;") === ";;" ? [item] : undefined;
    }
  }
  return [];
}

function matches(subject: string, pattern: WordNode, scope: Scope): Outcome {
  const { text, value } = pattern;
  if (text === "\\?") return subject === "?";
  if (text.includes("$")) return /^"[^"]*"$/.test(text) ? equals(subject, certainText(pattern, scope)) : undefined;
  const [before = "", after, more] = value.replace(/\?\*$/, "*").split("*");
  if (/[`[(\\~]/.test(text) || more !== undefined || `${before}${after}`.includes("?")) return undefined;
  if (after === undefined) return subject === before;
  if (text !== value) return undefined;
  return subject.length >= value.length - 1 && subject.startsWith(before) && subject.endsWith(after);
}

function testOutcome(test: TestExpression, scope: Scope): Outcome {
  switch (test.type) {
    case "TestNot":
      return not(testOutcome(test.operand, scope));
    case "TestGroup":
      return testOutcome(test.expression, scope);
    case "TestLogical":
      return combined(test.operands.map((operand) => testOutcome(operand, scope)), test.operator);
    case "TestUnary":
      return wordsOutcome([test.operator, certainText(test.operand, scope)]);
    default: {
      const left = certainText(test.left, scope);
      if (left === undefined || !/^(?:==?|!=)$/.test(test.operator)) {
        return wordsOutcome([left, test.operator, certainText(test.right, scope)]);
      }
      const fits = matches(left, test.right, scope);
      return test.operator === "!=" ? not(fits) : fits;
    }
  }
}

function wordsOutcome(words: (string | undefined)[]): Outcome {
  if (words.includes(undefined)) return undefined;
  const [first, second = "", third = ""] = words;
  if (words.length === 1) return first !== "";
  if (words.length === 2 && (first === "-z" || first === "-n")) return (second === "") === (first === "-z");
  if (words.length === 3 && /^(?:==?|!=)$/.test(second)) return (first === third) === (second !== "!=");
  if (words.length === 3 && Object.hasOwn(COMPARES, second) && /^\d+ \d+$/.test(`${first} ${third}`)) {
    return COMPARES[second]!(Number(first), Number(third));
  }
  return first === "!" ? not(wordsOutcome(words.slice(1))) : undefined;
}

/** `(( dry ))`, `(( ! dry ))` and `(( $# > 0 ))`. */
function sumOutcome(sum: string, scope: Scope): Outcome {
  const [, negated, name, sign = "!=", number = "0"] =
    /^(!?) ?"?(\$#|\$?[a-z_]\w*)"?(?: ?([=!]=|[<>]=?) ?(\d+))?$/i.exec(sum.trim()) ?? [];
  const [value] = name ? variable(name.replace("$", ""), scope) : [];
  if (!value || !isCertain(value) || (negated && /[=<>]/.test(sum))) return undefined;
  return wordsOutcome([value.text, negated ? "-eq" : SIGNS[sign], number]);
}

function onlyTests(node: PipelineNode, { source }: Scope): boolean {
  return /^(?:\[\[?|test) [^>]*$/.test(source.slice(node.pos, node.end)) && node.type !== "Pipeline" &&
    !HAS_EFFECT.test(source.slice(node.pos, node.end));
}

function combined(outcomes: Outcome[], operator: string): Outcome {
  const decisive = operator === "||";
  return outcomes.includes(decisive) ? decisive : outcomes.includes(undefined) ? undefined : !decisive;
}

function equals(text: string, other: string | undefined): Outcome {
  return other === undefined ? undefined : text === other;
}

function not(outcome: Outcome): Outcome {
  return outcome === undefined ? undefined : !outcome;
}
