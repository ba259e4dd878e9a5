// Tests whose outcome follows from the text, so that only the branch which would run is walked.
import type { AndOr, Case, CaseItem, CompoundList, PipelineNode, Word as WordNode } from "unbash";
import { isKnown, UNSET } from "../model.ts";
import type { Scope } from "./scope.ts";
import { expandWhole } from "./words.ts";

function certainText(node: WordNode, scope: Scope): string | undefined {
  if (scope.repeats || /\$\(|`|[<>]\(|\$\{\w+:?=|\$\{?[@*]/.test(node.text)) return undefined;
  const word = expandWhole(node, scope, () => undefined);
  const text = word.text.replaceAll(UNSET, "");
  return word.guess || word.glob || !isKnown(text) ? undefined : text;
}

/** Whether a simple test succeeds. Undefined when only running it would tell. */
export function outcomeOf(node: PipelineNode | AndOr, scope: Scope): boolean | undefined {
  let words: (string | undefined)[] = [];
  if (node.type === "TestCommand") {
    const test = node.expression;
    if (test.type === "TestUnary") words = [test.operator, certainText(test.operand, scope)];
    if (test.type === "TestBinary" && !/[*?[(]/.test(certainText(test.right, scope) ?? "*")) {
      words = [certainText(test.left, scope), test.operator, certainText(test.right, scope)];
    }
  } else if (node.type === "Command" && (node.name?.value === "[" || node.name?.value === "test")) {
    words = node.args.slice(0, node.name.value === "[" ? -1 : undefined).map((arg) => {
      const text = arg.type === "Word" ? certainText(arg, scope) : undefined;
      // Unquoted, an empty value is no argument at all.
      return text === "" && !/["']/.test(arg.text) ? undefined : text;
    });
  }
  if (words.includes(undefined)) return undefined;
  const [first, second, third] = words;
  if (words.length === 2 && (first === "-z" || first === "-n")) return (second === "") === (first === "-z");
  if (words.length === 3 && /^(?:==?|!=)$/.test(second!)) return (first === third) === (second !== "!=");
  return undefined;
}

export function clauseOutcome({ commands }: CompoundList, scope: Scope): boolean | undefined {
  return commands.length === 1 ? outcomeOf(commands[0]!.command, scope) : undefined;
}

/** The one item of a `case` that runs, or none. Undefined when that cannot be told. */
export function chosenItems({ word, items }: Case, scope: Scope): CaseItem[] | undefined {
  const subject = certainText(word, scope);
  if (subject === undefined) return undefined;
  for (const item of items) {
    for (const { text, value } of item.pattern) {
      const [before = "", after, more] = value.split("*");
      if (/[$`?[(\\~]/.test(text) || more !== undefined || (after !== undefined && text !== value)) return undefined;
      const fits = after === undefined
        ? subject === before
        : subject.startsWith(before) && subject.slice(before.length).endsWith(after);
      if (fits) return (item.terminator ?? ";;") === ";;" ? [item] : undefined;
    }
  }
  return [];
}
