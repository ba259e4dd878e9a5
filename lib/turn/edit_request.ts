// What an edit tool asks to do, as a diff.
import { isRecord } from "../base/is_record.ts";
import type { Edit, Swap } from "../model/event.ts";

/** Undefined for an edit whose input is of no known shape. */
export function diffOfEdit({ swaps, replaces }: Edit, input: unknown): string[] | undefined {
  if (swaps) return swaps.flatMap(hunkOf);
  const fields = isRecord(input) ? input : {};
  const [text, patch] = [fields.file_text ?? fields.content, fields.patchText ?? fields.command];
  if (replaces && typeof text === "string" && typeof patch !== "string") {
    return ["@@ the whole file @@", ...linesOf(text).map((line) => `+${line}`)];
  }
  return typeof patch === "string" && patch.includes("*** Begin Patch")
    ? linesOf(patch).filter((line) => !/^\*\*\* (?:Begin|End) Patch$/.test(line))
    : undefined;
}

function hunkOf(swap: Swap): string[] {
  const [before, after] = [swap.old.split("\n"), swap.new.split("\n")];
  const most = Math.min(before.length, after.length);
  let [start, end] = [0, 0];
  while (start < most && before[start] === after[start]) start++;
  while (start + end < most && before.at(-1 - end) === after.at(-1 - end)) end++;
  const marked = (mark: string, lines: string[]): string[] => lines.map((line) => mark + line);
  return [
    swap.all ? "@@ everywhere in the file @@" : "@@",
    ...marked(" ", before.slice(0, start)),
    ...marked("-", before.slice(start, before.length - end)),
    ...marked("+", after.slice(start, after.length - end)),
    ...marked(" ", before.slice(before.length - end)),
  ];
}

function linesOf(text: string): string[] {
  return text.replace(/\n$/, "").split("\n");
}
