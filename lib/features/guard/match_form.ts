import type { CommandForm } from "../../model/command_form.ts";
import type { Word } from "../../shell/model.ts";
import { readOptions } from "../../shell/options.ts";
import { fits } from "./patterns.ts";

export function matchesForm(form: CommandForm, args: readonly Word[]): boolean {
  const hasFlag = form.exact ? hasExactFlag : hasTableFlag;
  return hasOperands(form, args) &&
    form.flags.every(({ anyOf, given }) => anyOf.some((flag) => hasFlag(flag, args)) === given);
}

/** A word after a flag may be its value or an operand. Both readings are tried, so no rule lists a tool's flags. */
function hasOperands({ operands, exact }: CommandForm, args: readonly Word[]): boolean {
  const words = exact ? readOptions(args).operands : args;
  let reached = new Set([0]);
  for (const [at, { text }] of words.entries()) {
    if (reached.has(operands.length) || reached.size === 0) break;
    if (!exact && text.startsWith("-")) continue;
    const next = new Set(/^-[^=]+$/.test(words[at - 1]?.text ?? "") ? reached : []);
    // Where there is room before every operand, the furthest match is the only one that matters.
    for (const index of exact ? [Math.max(...reached)] : reached) {
      const { anyOf, afterAny } = operands[index]!;
      if (afterAny) next.add(index);
      if (anyOf.some((pattern) => fits(pattern, exact ? text : text.toLowerCase()))) next.add(index + 1);
    }
    reached = next;
  }
  return reached.has(operands.length);
}

/** The tables' tools have one-dash names too, so a long run of letters is not taken for a bundle of flags. */
function hasTableFlag(flag: string, args: readonly Word[]): boolean {
  return args.some(({ text }) => {
    if (flag.length === 2) return /^-[a-zA-Z]{1,5}(?:=|\d|$)/.test(text) && text.split("=")[0]!.includes(flag[1]!);
    return !text.endsWith("=false") && isFlag(flag, text.toLowerCase());
  });
}

function hasExactFlag(flag: string, args: readonly Word[]): boolean {
  const options = readOptions(args);
  if (!flag.includes("*") && !flag.includes("=")) return options.has(flag);
  const before = args.slice(0, args.length - options.afterDashes.length);
  // `--env=prod` is also given as `--env prod`.
  return before.some(({ text }, at) =>
    isFlag(flag, text) || (flag.includes("=") && fits(flag, `${text}=${before[at + 1]?.text ?? ""}`))
  );
}

function isFlag(pattern: string, text: string): boolean {
  return fits(pattern, text) || fits(pattern, text.split("=")[0]!);
}
