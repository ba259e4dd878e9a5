// What other dialects and languages do to files, said as the POSIX calls that would do the same.
import { type Call, programName, UNKNOWN, type Word } from "./model.ts";

/** A call of `program` from the same place, text and dialect as `origin`. */
export function equivalent(origin: Call, program: string, ...args: (string | Word)[]): Call {
  const words = args.map((arg) => typeof arg === "string" ? { text: arg } : arg);
  return { ...origin, program: programName(program), path: program, args: words, redirects: [], wraps: false };
}

export function writing(origin: Call, targets: readonly Word[], append = false): Call {
  return { ...equivalent(origin, ""), redirects: targets.map((target) => ({ target, append })) };
}

/** Stands for each path that `find` would print with these arguments. */
export function foundBy(origin: Call, ...args: (string | Word)[]): Word {
  return { text: UNKNOWN, from: equivalent({ ...origin, stdin: undefined }, "find", ...args) };
}

/** A path as Windows programs take it: either slash separates, and the program itself matches wildcards. */
export function windowsPath(word: Word, wildcards = true): Word {
  return { ...word, text: word.text.replaceAll("\\", "/"), glob: wildcards && /[*?]/.test(word.text) };
}

const MAX_CHOICES = 256;
const MAX_LENGTH = 64 * 1024;

/** Every way to join one of `left` to one of `right`. */
export function combined(left: readonly Word[], right: readonly Word[], separator = ""): Word[] {
  if (left.length * right.length > MAX_CHOICES) return [{ text: UNKNOWN }];
  return left.flatMap((a) =>
    right.map((b): Word =>
      a.text.length + b.text.length > MAX_LENGTH
        ? { text: UNKNOWN }
        : { text: a.text + separator + b.text, glob: a.glob || b.glob, from: a.from ?? b.from }
    )
  );
}
