import { posix } from "node:path";
import { combined, equivalent, windowsPath } from "../equivalent.ts";
import { isKnown, texts, UNKNOWN, type Word } from "../model.ts";
import { staticMethod } from "./cmdlets.ts";
import { callHere, type Scope, variable } from "./scope.ts";
import type { Expression, Statement } from "./syntax.ts";

/** Walks statements and returns what they put out. */
export type Run = (body: readonly Statement[], scope: Scope) => Word[];

const MAX_VALUES = 256;

export function bounded(words: Word[]): Word[] {
  return words.length > MAX_VALUES ? [...words.slice(0, MAX_VALUES), { text: UNKNOWN }] : words;
}

export function evaluate(node: Expression, scope: Scope, run: Run): Word[] {
  const valueOf = (inner: Expression): Word[] => evaluate(inner, scope, run);
  scope.session.steps++;
  switch (node.type) {
    case "text":
      return node.parts.reduce<Word[]>((row, part) => {
        const value = typeof part === "string" ? [{ text: part }] : valueOf(part);
        return combined(row, value.length > 0 ? value : [{ text: "" }]);
      }, [{ text: "" }]);
    case "variable":
      return variable(node.name, scope);
    case "group":
      return run(node.body, { ...scope, masked: scope.masked ?? "its status is lost in brackets" });
    case "list":
      return bounded(node.items.flatMap(valueOf));
    case "table":
      for (const [, value] of node.entries) valueOf({ type: "group", body: [value] });
      return [{ text: UNKNOWN }];
    case "member":
      return member(node, scope, run);
    case "operation": {
      const values = node.terms.filter((term) => typeof term === "object").map(valueOf);
      const operators = node.terms.filter((term) => typeof term === "string");
      if (operators.some((operator) => operator !== "+") || values.length === 0) return [{ text: UNKNOWN }];
      return values.reduce((a, b) => a.length === 1 ? combined(a, b) : bounded([...a, ...b]));
    }
    default:
      return [{ text: UNKNOWN }];
  }
}

function member({ target, name, args }: Expression & { type: "member" }, scope: Scope, run: Run): Word[] {
  const { reader, depth } = scope;
  const owner = evaluate(target, scope, run);
  const given = args?.map((arg) => evaluate(arg, scope, run)) ?? [];
  if (target.type === "type") {
    const { call, value } = staticMethod(`${target.name}.${name}`, given, callHere(scope), reader.shellEnv);
    if (call) reader.add(call, depth);
    return value ?? owner;
  }
  if (name === "delete" && args && (owner[0]?.from?.program === "find" || isKnown(texts(owner).join()))) {
    reader.add(equivalent(callHere(scope), "rm", "-r", "--", ...owner.map((word) => windowsPath(word))), depth);
  }
  if (/^(?:fullname|path|pspath|providerpath|tostring|trim|trimend|guid|(?:current|all)users?\w+)$/.test(name)) {
    return owner;
  }
  return owner.map((word) => {
    if (!isKnown(word.text)) return name === "name" ? word : { text: UNKNOWN };
    const { text } = windowsPath(word);
    return { text: /^(?:parent|directory|directoryname)$/.test(name) ? posix.dirname(text) : UNKNOWN };
  });
}
