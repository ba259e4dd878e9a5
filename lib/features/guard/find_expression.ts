import { basename } from "node:path";
import { type Call, texts, UNKNOWN, type Word } from "../../shell/model.ts";
import { fits } from "./patterns.ts";

/** A path as `find` would print it. */
export interface Found {
  path: string;
  depth: number;
  isFolder: boolean;
}

/** Undefined is "it depends": on a file's age or size, or on a program. */
type Answer = boolean | undefined;
type Test = (found: Found, effects: { acts: boolean; prunes: boolean }) => Answer;

export interface Search {
  starts: Word[];
  /** Whether the search may print, delete or run something on this path, and whether it surely stays out of it. */
  visit(found: Found): { acts: boolean; prunes: boolean };
  /** The patterns of its `-name` tests, when it has no other way to select a file. */
  names: string[];
  /** Whether each path that it may act on is one that it does act on. */
  isSure: boolean;
}

const ONE_VALUE =
  /^-(?:[acm](?:time|min)|newer\w*|size|perm|user|group|[ug]id|links|inum|i?regex|regextype|xtype|lname|samefile|fstype)$/;
const ACTION = /^-(?:delete|print0?|printf|ls|(?:exec|ok)(?:dir)?)$/;

export function readSearch({ args }: Call): Search {
  const words = args.filter(({ text }, index) => index > 2 || !/^-[HLPE]$/.test(text));
  const first = words.findIndex(({ text }) => /^[-(!]/.test(text));
  const starts = first < 0 ? words : words.slice(0, first);
  const tokens = first < 0 ? [] : texts(words.slice(first));
  const depth = { min: 0, max: Infinity };
  const names: string[] = [];
  let at = 0;

  function either(): Test {
    let test = both();
    while (tokens[at] === "-o" || tokens[at] === "-or") {
      at++;
      test = joined(test, both(), true);
    }
    return test;
  }
  function both(): Test {
    let test: Test = () => true;
    while (at < tokens.length && !["-o", "-or", ")"].includes(tokens[at]!)) test = joined(test, primary(), false);
    return test;
  }
  function primary(): Test {
    const token = tokens[at++] ?? "";
    if (token === "!" || token === "-not") {
      const inner = primary();
      return (found, effects) => {
        const answer = inner(found, effects);
        return answer === undefined ? undefined : !answer;
      };
    }
    if (token === "(") {
      const inner = either();
      at++;
      return inner;
    }
    if (ACTION.test(token)) {
      if (/^-(?:exec|ok)/.test(token)) { while (at < tokens.length && ![";", "+"].includes(tokens[at++]!)); }
      return (_, effects) => effects.acts = true;
    }
    if (token === "-prune") return (_, effects) => effects.prunes = true;
    // Whatever is empty holds nothing to lose.
    if (token === "-empty") return () => false;
    if (!/^-(?:i?name|i?path|i?wholename|type|m(?:in|ax)depth)$/.test(token) && !ONE_VALUE.test(token)) {
      return () => true;
    }
    const value = tokens[at++] ?? "";
    if (token.endsWith("depth")) depth[token === "-mindepth" ? "min" : "max"] = Number(value);
    if (token === "-name" || token === "-iname") names.push(value);
    return valueTest(token, value);
  }

  const expression = either();
  const hasAction = tokens.some((token) => ACTION.test(token));
  return {
    starts: starts.length > 0 ? starts : [{ text: "." }],
    names: tokens.includes("!") || tokens.includes("-not") ? [] : names,
    isSure: !tokens.slice(0, hasAction ? tokens.findLastIndex((token) => ACTION.test(token)) : undefined)
      .some((token) => token === UNKNOWN || ONE_VALUE.test(token)),
    visit(found) {
      const effects = { acts: false, prunes: found.depth >= depth.max };
      if (found.depth < depth.min || found.depth > depth.max) return effects;
      const answer = expression(found, effects);
      // `-delete` walks from the bottom up, where pruning does nothing.
      const prunes = found.depth >= depth.max || (effects.prunes && answer === true && !tokens.includes("-delete"));
      return { acts: hasAction ? effects.acts : answer !== false, prunes };
    },
  };
}

/** `decisive` is the answer of the left side with which the right is never asked: true for "or", false for "and". */
function joined(left: Test, right: Test, decisive: boolean): Test {
  return (found, effects) => {
    const first = left(found, effects);
    if (first === decisive) return decisive;
    const second = right(found, effects);
    return second === decisive || first !== undefined ? second : undefined;
  };
}

function valueTest(token: string, value: string): Test {
  if (token.endsWith("depth")) return () => true;
  if (token === "-type") return ({ isFolder }) => value.includes(isFolder ? "d" : "f");
  if (ONE_VALUE.test(token)) return () => undefined;
  const fold = (text: string): string => token.startsWith("-i") ? text.toLowerCase() : text;
  return ({ path }) => fits(fold(value), fold(/^-i?name$/.test(token) ? basename(path) : path));
}
