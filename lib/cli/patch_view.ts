import { isAbsolute } from "node:path";
import { oneLine, printable } from "../base/printable.ts";
import { count } from "../base/wording.ts";
import type { FilePatch } from "../workspace/patch.ts";
import type { Style } from "./output.ts";

const LINE_STYLES: Record<string, Style> = { "@": "cyan", "+": "green", "-": "red" };

export interface StyledLine {
  text: string;
  style?: Style;
}

/** What `git apply` takes. It passes over the notes, which come first, and files outside the project. */
export function rawPatch(files: readonly FilePatch[]): Buffer {
  const lines = (list: string[]): string => list.map((line) => `${line}\n`).join("");
  return Buffer.concat([
    Buffer.from(lines(files.filter(({ note }) => note).map(noteOn))),
    ...files.map((file) =>
      Buffer.from(lines(isAbsolute(file.name) ? file.lines.map((line) => `# ${line}`) : file.lines), "latin1")
    ),
  ]);
}

/** The patch for a terminal, which none of its text can drive. */
export function styledPatch(files: readonly FilePatch[]): StyledLine[] {
  return files.flatMap((file): StyledLine[] => {
    if (file.note) return [{ text: noteOn(file), style: "yellow" }];
    let inHead = false;
    return file.lines.map((line) => {
      inHead = line.startsWith("diff ") || (inHead && !line.startsWith("@@"));
      const style = inHead ? "bold" : LINE_STYLES[line[0]!];
      return { text: printable(Buffer.from(line.replace(/\r$/, ""), "latin1").toString()), style };
    });
  });
}

export function statOfPatch(files: readonly FilePatch[]): StyledLine[] {
  const names = files.map(({ name }) => oneLine(name, 300));
  const width = Math.min(60, names.reduce((most, { length }) => Math.max(most, length), 0));
  const sum = (field: "added" | "removed"): number => files.reduce((total, file) => total + file[field], 0);
  return [
    ...files.map(({ note, added, removed }, at) => ({
      text: ` ${names[at]!.padEnd(width)} | ${note ? oneLine(note, 300) : `+${added} -${removed}`}`,
    })),
    { text: ` ${count(new Set(names).size, "file")} changed, +${sum("added")} -${sum("removed")}`, style: "bold" },
  ];
}

function noteOn({ name, note }: FilePatch): string {
  return `# ${oneLine(name, 300)}: ${oneLine(note!, 300)}`;
}

/** The colour of one line of an item's detail, where that is the diff of a request to edit. */
export function diffStyle(detail: string, line: string): Style | undefined {
  return /^(?:@@|\*\*\* )/.test(detail) ? LINE_STYLES[line[0]!] : undefined;
}
