// Apart from jsonc.ts, so that only a broken file loads the whole package.
import { type ParseError, printParseErrorCode } from "jsonc-parser";

/** "comma expected". */
export function causeOf({ error }: ParseError): string {
  return printParseErrorCode(error).replace(/\B[A-Z]/g, " $&").toLowerCase();
}

/** "line 2, column 20". */
export function positionIn(text: string, offset: number): string {
  const lines = text.slice(0, offset).replace(/^\ufeff/, "").split(/\r\n?|\n/);
  return `line ${lines.length}, column ${lines.at(-1)!.length + 1}`;
}
