// A file's hunks as numbered lines.
import { diffWordsWithSpace } from "diff";

const MAX_COMPARED_LENGTH = 400;

export const LINE_KINDS: Record<string, string> = {
  "+": "added",
  "-": "removed",
  "@": "hunk",
  "*": "hunk",
  "\\": "hunk",
};

export interface Line {
  /** With its mark. */
  text: string;
  /** In the new file, or for a removed line in the old. Undefined for a line that is about the patch. */
  number?: number;
  /** The line without its mark, where some of its words can be told to have changed. */
  words?: { value: string; changed: boolean }[];
}

export function linesOf(hunks: string): Line[] {
  let [old, now] = [0, 0];
  const lines = hunks.split("\n").filter(Boolean).map((text): Line => {
    const range = /^@@ -(\d+),\d+ \+(\d+)/.exec(text);
    if (range) [old, now] = [Number(range[1]), Number(range[2])];
    if (text[0] === " ") old++;
    return { text, number: text[0] === "-" ? old++ : text[0] === "+" || text[0] === " " ? now++ : undefined };
  });
  const marks = lines.map(({ text }) => text[0]).join("");
  for (const { 1: removed, 2: added, index } of marks.matchAll(/(-+)(\+*)/g)) {
    if (removed!.length !== added!.length) continue;
    for (let at = index; at < index + added!.length; at++) markWords(lines[at]!, lines[at + added!.length]!);
  }
  return lines;
}

function markWords(before: Line, after: Line): void {
  if (before.text.length + after.text.length > MAX_COMPARED_LENGTH) return;
  const parts = diffWordsWithSpace(before.text.slice(1), after.text.slice(1));
  const shared = parts.filter(({ added, removed }) => !added && !removed).map(({ value }) => value.trim()).join("");
  if (shared.length < Math.min(before.text.trim().length, after.text.trim().length) / 3) return;
  before.words = parts.filter(({ added }) => !added).map(({ value, removed }) => ({ value, changed: removed }));
  after.words = parts.filter(({ removed }) => !removed).map(({ value, added }) => ({ value, changed: added }));
}
