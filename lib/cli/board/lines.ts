import stringWidth from "string-width";
import { paint, type Style } from "../output.ts";

/** A piece of safe text in one style. Colour is added last, so that widths are taken of plain text. */
export interface Span {
  text: string;
  style?: Style;
}
export type Line = Span[];

const graphemes: Intl.Segmenter = new Intl.Segmenter();

export function span(text: string, style?: Style): Span {
  return { text, style };
}

export function plain(line: Line): string {
  return line.map(({ text }) => text).join("");
}

export function painted(line: Line): string {
  return line.map(({ text, style }) => style && text ? paint(style, text) : text).join("");
}

export function widthOf(line: Line): number {
  return line.reduce((sum, { text }) => sum + stringWidth(text), 0);
}

/** `line` in at most `width` cells, ending in an ellipsis if it was longer. */
export function clip(line: Line, width: number): Line {
  if (widthOf(line) <= width) return line;
  const kept: Line = [];
  let room = width - 1;
  for (const { text, style } of room < 0 ? [] : line) {
    const start = startOf(text, room);
    if (start !== text) return [...kept, span(`${start}…`, style)];
    kept.push(span(text, style));
    room -= stringWidth(text);
  }
  return kept;
}

/** `line` in exactly `width` cells. */
export function fit(line: Line, width: number): Line {
  const clipped = clip(line, width);
  return [...clipped, span(" ".repeat(Math.max(0, width - widthOf(clipped))))];
}

/** Breaks one line of text at spaces where it can, and keeps its indent. */
export function wrap(text: string, width: number): string[] {
  const spaced = text.replaceAll("\t", "  ").trimEnd();
  let rest = spaced.trimStart();
  const indent = " ".repeat(Math.min(spaced.length - rest.length, Math.floor(width / 2)));
  const lines: string[] = [];
  do {
    const start = startOf(rest, width - indent.length) || String.fromCodePoint(rest.codePointAt(0) ?? 32);
    const space = start.length >= rest.length || rest[start.length] === " " ? -1 : start.lastIndexOf(" ");
    const taken = space > 0 ? start.slice(0, space) : start;
    lines.push((indent + taken).trimEnd());
    rest = rest.slice(taken.length).trimStart();
  } while (rest);
  return lines;
}

function startOf(text: string, width: number): string {
  // No more than this can matter, so a huge line costs no more than a short one.
  const head = text.slice(0, (width + 1) * 16);
  if (/^[ -~]*$/.test(head)) return head.slice(0, width);
  let used = 0;
  for (const { segment, index } of graphemes.segment(head)) {
    used += stringWidth(segment);
    if (used > width) return head.slice(0, index);
  }
  return head;
}
