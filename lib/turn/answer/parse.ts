import { isProse, type Line, LIST_MARK, paragraphsOf, splitLines } from "./lines.ts";
import { type SectionName, SECTIONS } from "./sections.ts";

export interface Item {
  title: string;
  line: number;
  /** How the title was written: as it should be, after a list mark, with text on its line, or not in bold. */
  form: "title" | "bulleted" | "run-on" | "plain";
  titleLine: Line;
  body: Line[];
}

export interface Section {
  name: SectionName;
  line: number;
  items: Item[];
}

export interface Report {
  lines: Line[];
  /** What stands before the first header: the whole text, when there is no header. */
  preamble: Line[];
  sections: Section[];
  /** A sign-off after the last item. */
  closing: Line[];
}

const MAX_HEADER_LENGTH = 60;
const BOLD_START = /^(\*\*|__)(?=\S)(.+?)\1(.*)$/s;
/** As above, where a masked secret's three stars stand within the bold. */
const BOLD_WITH_MASK = /^(\*\*)(?=[^\s*])((?:\*\*\*|[^*])+)\1(?!\*)(.*)$/s;
/** What may follow a title outside the bold: a stop, or an id in brackets. */
const TITLE_TAIL = /^[.:]?(?: ?[([][^()[\]]{1,40}[)\]])?[.:]?$/;
const BOLD_OPTION = /^\*\*\d[.)] /;
const SUBHEAD = /^[#*\s]*(?:IMPORTANT|ALSO)[*:\s]*$/;
const OVERFLOW = /^[*_]{0,2}(?:…|\.\.\.) ?and \d+ more\b/i;
const RULER = /^(?:-{3,}|\*{3,}|_{3,})$/;
const SIGN_OFF =
  /^(?:hope |thanks|thank you|that['’]s |that is (?:all|it|everything)|anything else|feel free|let me know|cheers|enjoy|all (?:done|set|good)|overall|in summary|want me to|should i|shall i|would you like|happy to|(?:just )?say the word|do you want)/i;

const nameByHeader: ReadonlyMap<string, SectionName> = new Map(
  SECTIONS.map(({ emoji, name }) => [bare(emoji + name), name]),
);

/** Splits any text into sections and items. It never fails: the rules judge what it finds. */
export function parseReport(text: string): Report {
  const report: Report = { lines: splitLines(text), preamble: [], sections: [], closing: [] };
  let item: Item | undefined;
  let lastRuler = 0;
  for (const line of report.lines) {
    const name = sectionNamedBy(line);
    const section = report.sections.at(-1);
    if (name) {
      report.sections.push({ name, line: line.number, items: [] });
      item = undefined;
    } else if (!section) report.preamble.push(line);
    else if (!isProse(line)) item?.body.push(line);
    else if (RULER.test(line.text)) lastRuler = line.number;
    else if (OVERFLOW.test(line.text) || (section.name === "DONE" && SUBHEAD.test(line.text))) item = undefined;
    else {
      const started = itemStartedBy(line, item, section.name);
      if (started) section.items.push(item = started);
      else item!.body.push(line);
    }
  }
  splitOffClosing(report, lastRuler);
  return report;
}

export function sectionOf(report: Report, name: SectionName): Section | undefined {
  return report.sections.find((section) => section.name === name);
}

export function bodyText(item: Item): string {
  return item.body.map((line) => line.text).join("\n").trim();
}

function bare(text: string): string {
  return text.replace(/[#*_:.!\s\ufe0e\ufe0f]/g, "").toUpperCase();
}

function sectionNamedBy({ text, fenced }: Line): SectionName | undefined {
  if (fenced || text.length > MAX_HEADER_LENGTH || LIST_MARK.test(text)) return undefined;
  return nameByHeader.get(bare(text));
}

function itemStartedBy(line: Line, current: Item | undefined, section: SectionName): Item | undefined {
  const listed = LIST_MARK.test(line.text);
  const text = line.text.replace(LIST_MARK, "").trim();
  const [, , bold, rest = ""] = (text.includes("***") ? BOLD_WITH_MASK.exec(text) : null) ?? BOLD_START.exec(text) ??
    [];
  const whole = bold !== undefined && TITLE_TAIL.test(rest);
  const start = (form: Item["form"]): Item => ({
    title: whole ? bold + rest : bold ?? text,
    line: line.number,
    form,
    titleLine: line,
    body: [],
  });

  if (section === "DECISION" && current?.form === "title" && BOLD_OPTION.test(text)) return undefined;
  if (listed) {
    // Under a proper title a list is the item's own: steps, options, details.
    const ownList = current?.form === "title" && !(whole && section === "DONE");
    return ownList || (current && /^\s/.test(line.text)) ? undefined : start("bulleted");
  }
  if (whole) return current && /^\s/.test(line.text) ? undefined : start("title");
  if (!current) return start(bold === undefined ? "plain" : "run-on");
  const opensParagraph = current.body.at(-1)?.text === "";
  const isLabel = bold?.endsWith(":") || rest.startsWith(":");
  const hasSentence = current.form !== "title" || current.body.some(isProse);
  return bold !== undefined && opensParagraph && hasSentence && !isLabel ? start("run-on") : undefined;
}

/** Markdown does not say where the last item ends, so only what is clearly no part of it is taken away. */
function splitOffClosing(report: Report, lastRuler: number): void {
  const section = report.sections.at(-1);
  const item = section?.items.at(-1);
  if (!section || !item || section.name === "ALL FINISHED") return;
  if (item.form === "plain" && section.items.length > 1) {
    report.closing = [item.titleLine, ...item.body].filter(isProse);
    section.items.pop();
    return;
  }
  const extra = paragraphsOf(item.body).slice(1).map((paragraph) => paragraph[0]!);
  const first = extra.find((line) => SIGN_OFF.test(line.text) || (lastRuler > item.line && line.number > lastRuler));
  if (!first) return;
  report.closing = item.body.filter((line) => line.number >= first.number && isProse(line));
  item.body = item.body.filter((line) => line.number < first.number);
}
