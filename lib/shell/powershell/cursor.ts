import { LIMITS } from "../model.ts";
import { LimitReached } from "../reader.ts";

/** A place in a PowerShell text. What a token is depends on where it stands, so the parser asks for each by pattern. */
export interface Cursor {
  text: string;
  at: number;
  depth: number;
  error?: string;
}

/** Moves past a sticky pattern, if it matches here. */
export function take(cursor: Cursor, pattern: RegExp): string | undefined {
  const found = peek(cursor, pattern);
  cursor.at += found?.length ?? 0;
  return found;
}

export function peek({ text, at }: Cursor, pattern: RegExp): string | undefined {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0];
}

export function skipSpace(cursor: Cursor, overLines = false): void {
  while (take(cursor, /[^\S\n]+|`\r?\n|<#[^]*?(?:#>|$)|#.*/y) ?? (overLines && take(cursor, /\n+/y)));
}

export function expect(cursor: Cursor, closer: string): void {
  if (cursor.text.startsWith(closer, cursor.at)) cursor.at += closer.length;
  else cursor.error ??= `expected ${closer.trim()}`;
}

export function nested<T>(cursor: Cursor, read: () => T): T {
  if (++cursor.depth > LIMITS.depth * 4) throw new LimitReached("it nests too deeply");
  const result = read();
  cursor.depth--;
  return result;
}
