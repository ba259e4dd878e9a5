import type { Word } from "./model.ts";

export interface Options {
  /** The words that are neither a flag nor a flag's value. */
  operands: Word[];
  /** The operands that follow `--`. */
  afterDashes: Word[];
  /** Whether any of these flags was given. `-rf` gives `-r`, `-f` and, for tools with one-dash names, `-rf`. */
  has(...flags: string[]): boolean;
  /** The last value given to any of these flags. */
  value(...flags: string[]): Word | undefined;
  values(...flags: string[]): Word[];
}

/**
 * Reads arguments as most programs do. `valued` names, between spaces, the flags that take a value; `--flag=value`
 * needs no naming. With `inOrder`, all from the first operand on is an operand, as for a program that runs another.
 */
export function readOptions(args: readonly Word[], valued = "", inOrder = false): Options {
  const takesValue = (flag: string): boolean => ` ${valued} `.includes(` ${flag} `);
  const given: [flag: string, value?: Word][] = [];
  const operands: Word[] = [];
  let afterDashes: Word[] = [];
  for (let i = 0; i < args.length; i++) {
    const word = args[i]!;
    const { text } = word;
    if (text === "--") {
      afterDashes = args.slice(i + 1);
      break;
    }
    if (!text.startsWith("-") || text === "-") {
      operands.push(word);
      if (!inOrder) continue;
      for (const rest of args.slice(i + 1)) operands.push(rest);
      break;
    }
    const equals = text.indexOf("=");
    const name = equals < 0 ? text : text.slice(0, equals);
    if (equals >= 0) given.push([name, { ...word, text: text.slice(equals + 1) }]);
    else given.push([name, takesValue(name) ? args[++i] : undefined]);
    if (text.startsWith("--") || takesValue(name)) continue;
    for (let at = 1; at < name.length; at++) {
      const flag = `-${name[at]}`;
      if (takesValue(flag)) {
        given.push([flag, at + 1 < text.length ? { ...word, text: text.slice(at + 1) } : args[++i]]);
        break;
      }
      given.push([flag]);
    }
  }
  const values = (...flags: string[]): Word[] =>
    given.flatMap(([flag, value]) => value && flags.includes(flag) ? [value] : []);
  return {
    operands: operands.concat(afterDashes),
    afterDashes,
    has: (...flags) => given.some(([flag]) => flags.includes(flag)),
    value: (...flags) => values(...flags).at(-1),
    values,
  };
}
