export interface Line {
  /** Counted from 1. */
  number: number;
  text: string;
  /** Inside a code fence, or one of its markers. Such lines are never judged. */
  fenced: boolean;
}

const FENCE = /^\s*(?:(?:[-*+]|\d+[.)])\s+)?(`{3,}|~{3,})(.*)$/s;
export const LIST_MARK = /^\s*(?:[-*+•–—]|\d{1,3}[.)])\s+/;

export function splitLines(text: string): Line[] {
  let open: string | undefined;
  return text.split(/\r\n?|\n/).map((raw, index) => {
    const [, marker, rest = ""] = FENCE.exec(raw) ?? [];
    const wasOpen = open !== undefined;
    if (open === undefined) {
      if (marker && !(marker.startsWith("`") && rest.includes("`"))) open = marker;
    } else if (marker?.startsWith(open) && rest.trim() === "") open = undefined;
    return { number: index + 1, text: raw.trimEnd(), fenced: wasOpen || open !== undefined };
  });
}

export function isProse(line: Line): boolean {
  return !line.fenced && line.text !== "";
}

/** Runs of prose lines with no blank line or fence between them. */
export function paragraphsOf(lines: readonly Line[]): Line[][] {
  const paragraphs: Line[][] = [];
  for (const line of lines.filter(isProse)) {
    const last = paragraphs.at(-1);
    if (last?.at(-1)?.number === line.number - 1) last.push(line);
    else paragraphs.push([line]);
  }
  return paragraphs;
}

export function withoutCodeSpans(text: string): string {
  return text.replace(/`[^`]*`/g, "`…`");
}

export function wordCount(text: string): number {
  return text.split(/\s+/).filter((word) => /[\p{L}\p{N}]/u.test(word)).length;
}
