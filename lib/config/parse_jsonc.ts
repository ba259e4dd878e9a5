import { parse, type ParseError, printParseErrorCode } from "jsonc-parser";

/** Throws with the line and column of the first error. */
export function parseJsonc(text: string): unknown {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true });
  const [first] = errors;
  if (!first) return value;
  const lines = text.slice(0, first.offset).split(/\r\n?|\n/);
  const cause = printParseErrorCode(first.error).replace(/\B[A-Z]/g, " $&").toLowerCase();
  throw new Error(`${cause} at line ${lines.length}, column ${lines.at(-1)!.length + 1}`);
}
