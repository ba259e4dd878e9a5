import { fstatSync } from "node:fs";
import type { styleText } from "node:util";
import { ttyModule, utilModule } from "../base/lazy_modules.ts";
import { once } from "../base/memo.ts";
import { writeAll } from "../base/stdio.ts";

export type Style = Parameters<typeof styleText>[0];

/** Whether stdout is a terminal. A pipe or a file is told without loading the runtime's streams. */
export const isTerminal: () => boolean = once(() => fstatSync(1).isCharacterDevice() && ttyModule().isatty(1));

/** Undefined for a pipe or a file. */
export function terminalWidth(): number | undefined {
  return (isTerminal() && process.stdout.columns) || undefined;
}

export function print(text = ""): void {
  writeAll(1, `${text}\n`);
}

export function printError(text: string): void {
  writeAll(2, `${text}\n`);
}

export function printJson(value: unknown): void {
  // JSON.stringify leaves C1 controls raw, and a terminal obeys them.
  print(JSON.stringify(value, null, 2).replace(/[\u007f-\u009f]/g, (c) => `\\u00${c.charCodeAt(0).toString(16)}`));
}

/** Colours `text` when stdout is a terminal that wants colour. */
export function paint(style: Style, text: string): string {
  return wantsColour() ? utilModule().styleText(style, text, { validateStream: false }) : text;
}

function wantsColour(): boolean {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  if (NO_COLOR) return false;
  return FORCE_COLOR ? FORCE_COLOR !== "0" : TERM !== "dumb" && isTerminal();
}
