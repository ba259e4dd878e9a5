import { createInterface } from "node:readline/promises";
import { isatty } from "node:tty";

export function canAsk(): boolean {
  return isatty(0) && isatty(2);
}

export async function userAgrees(question: string): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  try {
    return /^y(?:es)?$/i.test((await terminal.question(`${question} [y/N] `).catch(() => "")).trim());
  } finally {
    terminal.close();
  }
}
