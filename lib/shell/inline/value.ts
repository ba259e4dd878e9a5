import { UNKNOWN, type Word } from "../model.ts";

/** As much of a value as tells which path or command it is. */
export interface Value {
  /** The texts that it may have. For a list, those of all its members. */
  words: Word[];
  items?: Value[];
  /** The dotted name of the module or function that it stands for. */
  name?: string;
  /** It is a path object, with methods that act on the file. */
  isPath?: boolean;
  /** The keyword under which it is passed. */
  key?: string;
}

export function textValue(text: string): Value {
  return { words: [{ text }] };
}

export function unknownValue(name?: string): Value {
  return { words: [{ text: UNKNOWN }], name };
}

export function listValue(items: Value[]): Value {
  const words = items.slice(0, 257).flatMap((item) => item.words);
  return { words: words.length > 256 ? [{ text: UNKNOWN }] : words, items, isPath: items[0]?.isPath };
}
