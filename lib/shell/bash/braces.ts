import { UNKNOWN } from "../model.ts";

const INNERMOST = /\{([^{}]*(?:,|\.\.)[^{}]*)\}/;
const MAX_RANGE = 8;
const MAX_LENGTH = 4096;

/** `{a,b}` and `{1..3}` as the words that they make. Past `most` words it is one unknown word. */
export function expandBraces(text: string, most: number): string[] {
  if (text.length > MAX_LENGTH) return [UNKNOWN];
  let words = [text];
  while (words.some((word) => INNERMOST.test(word))) {
    words = [...new Set(words.flatMap(expandOnce))];
    if (words.length > most) return [UNKNOWN];
  }
  return words;
}

function expandOnce(word: string): string[] {
  const found = INNERMOST.exec(word);
  if (!found) return [word];
  const body = found[1]!;
  const choices = body.includes(",") ? body.split(",") : range(body);
  return choices.map((choice) => word.slice(0, found.index) + choice + word.slice(found.index + found[0].length));
}

// The first few of a range stand for all: its members differ only in a number or letter.
function range(body: string): string[] {
  const [from = "", to = ""] = body.split("..");
  const length = Math.min(MAX_RANGE, Number(to) - Number(from) + 1);
  return length > 0 ? Array.from({ length }, (_, i) => String(Number(from) + i)) : [from, to];
}
