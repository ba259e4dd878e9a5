// What a text costs the parser.
import { parse } from "unbash";

export const MAX_OPEN = 200;
const MAX_CHARACTERS = 8 * 1024 * 1024;
const MAX_HEREDOCS = 200;
/** A syntax error anywhere but in a heredoc. */
const STAND_IN = ")'\"\n";

/**
 * `source` without what is plain text in its heredocs, which costs the parser next to nothing. Undefined unless
 * the rest `fits`.
 */
export function withoutPlainText(source: string, fits: (rest: string) => boolean): string | undefined {
  if (source.length > MAX_CHARACTERS) return undefined;
  const opening = /(?<!<)<<(-?) ?(['"\\]?)([\w.-]+).*\n/g;
  let [rest, from] = ["", 0];
  for (let count = 0, found; count < MAX_HEREDOCS && (found = opening.exec(source)); count++) {
    const [, indented, quote, mark] = found;
    const start = opening.lastIndex;
    const length = source.slice(start).search(RegExp(`^${indented && "\\t*"}${mark!.replaceAll(".", "\\.")}$`, "m"));
    if (length < 0) continue;
    opening.lastIndex += length;
    const body = source.slice(start, start + length);
    const expanded = quote ? [] : body.split("\n").filter((line) => /[$`]/.test(line));
    rest += source.slice(from, start) + STAND_IN + expanded.map((line) => `${line}\n`).join("");
    from = start + length;
  }
  rest += source.slice(from);
  return from > 0 && fits(rest) && !parse(rest).errors?.length ? rest : undefined;
}

/** The parser reads ahead again for each substitution, test or heredoc that is still open. */
export function isTooOpen(source: string): boolean {
  let [substitutions, tests, heredocs] = [0, 0, 0];
  for (const [mark] of source.matchAll(/[$<>]\(|\)|\[\[ | \]\]|<<|\n/g)) {
    if (mark.endsWith("(") || mark === ")") substitutions = Math.max(0, substitutions + (mark === ")" ? -1 : 1));
    else if (mark === "<<" || mark === "\n") heredocs = mark === "\n" ? 0 : heredocs + 1;
    else tests = Math.max(0, tests + (mark === "[[ " ? 1 : -1));
    if (Math.max(substitutions, tests, heredocs) > MAX_OPEN) return true;
  }
  return false;
}
