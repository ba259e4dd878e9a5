// The package's entry point also sets up its formatter, at 0.3 ms a hook, so Bun bundles the parser alone. Deno cannot
// load that file by itself, and deno.json maps it to the entry point.
import { type Node, parse, type ParseError, parseTree } from "jsonc-parser/lib/esm/impl/parser.js";

/** What may stand in the text besides JSON. */
export interface Leniency {
  comments: boolean;
  trailingCommas: boolean;
}

export interface Parsed<T> {
  /** After an error, as much as could be made out. Undefined when there are only blanks and comments. */
  value: T | undefined;
  /** The first one. `jsonc_error.ts` puts it into words. */
  error: ParseError | undefined;
}

/** Throws only when the text is nested deeper than the stack. */
export function parseJsonc(text: string): Parsed<unknown> {
  const errors: ParseError[] = [];
  return { value: parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true }), error: errors[0] };
}

/** The same with offsets, for a text that will be edited and so has kept its byte order mark. */
export function parseJsoncTree(
  text: string,
  allowed: Leniency = { comments: true, trailingCommas: true },
): Parsed<Node> {
  const errors: ParseError[] = [];
  const value = parseTree(text.replace(/^\ufeff/, " "), errors, {
    disallowComments: !allowed.comments,
    allowTrailingComma: allowed.trailingCommas,
    allowEmptyContent: true,
  });
  return { value, error: errors[0] };
}
