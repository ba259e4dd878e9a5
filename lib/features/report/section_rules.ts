import { oneLine } from "../../base/printable.ts";
import { listedOptionProblems, OPTION_RULES, POINTS_ELSEWHERE } from "./card.ts";
import { isProse, type Line, LIST_MARK, paragraphsOf, withoutCodeSpans, wordCount } from "../../turn/answer/lines.ts";
import { bodyText, type Item, type Report, type Section, sectionOf } from "../../turn/answer/parse.ts";
import type { Problem, ReportRule } from "./rule.ts";
import { headerOf, orderOf, type SectionName, SECTIONS } from "../../turn/answer/sections.ts";
import { owedStandsAlone, pointsAbove } from "./points_above.ts";
import { softAsk } from "./soft_ask.ts";

const MAX_ITEMS = 3;
const MAX_DONE_ITEMS = 6;
const MAX_PREAMBLE_WORDS = 3;

const BARE_ID =
  /^(?:you: )?[`([]*(?:(?:PR|issue|ticket|bug) ?)?(?:#?\d+|[A-Z]+-\d+|[0-9a-f]{7,40}|[\w@~./-]*\w[./]\w+)[`)\]]*$/i;

export const decisionNeedsPicker: ReportRule = {
  id: "decision.picker",
  blocking: true,
  teach: ({ picker }) =>
    picker
      ? `Ask a DECISION with ${picker}, after the report. The question carries the deciding facts, with ${OPTION_RULES}.`
      : "",
  check: (report, { picker, pickerCalled }) => {
    const section = sectionOf(report, "DECISION");
    if (!section || !picker || pickerCalled) return [];
    return [{ line: section.line, message: `The DECISION is only prose. Ask it with ${picker}, after the report.` }];
  },
};

export const sectionRules: readonly ReportRule[] = [
  {
    id: "section.none",
    blocking: true,
    check: ({ sections }) =>
      sections.length > 0 ? [] : [{
        line: 1,
        message: `No section. Use those that apply, in this order: ${
          SECTIONS.map(({ name }) => headerOf(name)).join(", ")
        }. An item is a **bold title** line, a blank line, then a sentence.`,
      }],
  },
  {
    id: "section.order",
    blocking: true,
    teach: () =>
      `Use these headers in this order, once each, none empty:\n${
        SECTIONS.map(({ name, holds }) => `${headerOf(name)} (${holds})`).join("\n")
      }`,
    check: (report) =>
      eachSection(report, ({ name }, before) => {
        const later = before.find((other) => other.name !== "ALL FINISHED" && orderOf(other.name) > orderOf(name));
        return later && `${name} goes before ${later.name}.`;
      }),
  },
  {
    id: "section.repeated",
    blocking: true,
    check: (report) =>
      eachSection(
        report,
        ({ name }, before) => before.some((other) => other.name === name) && `${name} appears twice. Merge the two.`,
      ),
  },
  {
    id: "section.empty",
    blocking: true,
    check: (report) =>
      eachSection(
        report,
        ({ name, items }) => name !== "ALL FINISHED" && items.length === 0 && `${name} is empty. Leave it out.`,
      ),
  },
  {
    id: "finished.not-last",
    blocking: true,
    check: (report) =>
      eachSection(
        report,
        (section) =>
          section.name === "ALL FINISHED" && (section !== report.sections.at(-1) || section.items.length > 0) &&
          "ALL FINISHED must be the last line.",
      ),
  },
  {
    id: "finished.open-work",
    blocking: true,
    check: (report) => {
      const finished = sectionOf(report, "ALL FINISHED");
      if (!finished) return [];
      const open = report.sections.find(({ name }) => name !== "DONE" && name !== "ALL FINISHED");
      if (open) return [{ line: finished.line, message: `ALL FINISHED stands beside ${open.name}. Leave it out.` }];
      return sectionOf(report, "DONE") ? [] : [{ line: finished.line, message: "Say under DONE what is finished." }];
    },
  },
  {
    id: "item.title",
    blocking: true,
    teach: () => "An item is a **bold title** on its own line (no bullet), a blank line, then a sentence.",
    check: (report) =>
      eachItem(
        report,
        ({ form }) =>
          form === "plain"
            ? "Start the item with a **bold title** on its own line."
            : form === "run-on" && "Put the bold title on its own line, then a blank line, then the sentence.",
      ),
  },
  {
    id: "item.bullet",
    blocking: true,
    check: (report) =>
      eachItem(
        report,
        ({ form }) =>
          form === "bulleted" && "No bullet, dash or number: an item starts with a **bold title** on its own line.",
      ),
  },
  {
    id: "item.blank-line",
    blocking: true,
    check: (report) =>
      eachItem(
        report,
        ({ form, body: [first] }) =>
          form === "title" && first !== undefined && isProse(first) && "Put a blank line after the title.",
      ),
  },
  {
    id: "item.sentence",
    blocking: true,
    check: (report) =>
      eachItem(report, (item, section) =>
        item.form === "title" && section !== "DONE" && !item.body.some(isProse) &&
        `${quoted(item)} needs a sentence under its title.`),
  },
  {
    id: "item.done-length",
    blocking: true,
    teach: () => "A DONE item has one paragraph or none.",
    check: (report) =>
      eachItem(
        report,
        (item, section) =>
          section === "DONE" && item.form === "title" && paragraphsOf(item.body).slice(1).some(startsParagraph) &&
          `Cut ${quoted(item)} to one paragraph.`,
      ),
  },
  {
    id: "section.too-long",
    blocking: true,
    teach: () =>
      `At most ${MAX_ITEMS} items a section, ${MAX_DONE_ITEMS} in DONE (which may split into ### IMPORTANT and ### ALSO); ` +
      'then one line: "…and 4 more (their names)".',
    check: (report) =>
      eachSection(report, ({ name, items }) => {
        const most = name === "DONE" ? MAX_DONE_ITEMS : MAX_ITEMS;
        return items.length > most &&
          `${name} has ${items.length} items. Keep ${most} and close with "…and ${
            items.length - most
          } more (their names)".`;
      }),
  },
  {
    id: "item.run-together",
    blocking: true,
    teach: () => "In PENDING and DECISION, put several things in a list or table, never on one line.",
    check: (report) =>
      report.sections.filter(({ name }) => name === "PENDING" || name === "DECISION")
        .flatMap(({ items }) => items.flatMap((item) => [item.titleLine, ...item.body]))
        .filter(runsTogether)
        .map(({ number }) => ({ line: number, message: "Several things run together. Make them a list or table." })),
  },
  owedStandsAlone,
  decisionNeedsPicker,
  {
    id: "decision.options",
    blocking: true,
    teach: ({ picker }) => picker ? "" : `Under a DECISION, number ${OPTION_RULES}.`,
    check: (report, { picker, pickerCalled }) =>
      picker || pickerCalled
        ? []
        : eachItem(report, (item, section) => section === "DECISION" && listedOptionProblems(item).join(" ")),
  },
  {
    id: "text.preamble",
    blocking: false,
    teach: () => "Nothing before the first header or after the last item.",
    check: ({ preamble, sections }) => {
      const prose = preamble.filter(isProse);
      const words = wordCount(prose.map((line) => line.text).join(" "));
      if (sections.length === 0 || words <= MAX_PREAMBLE_WORDS) return [];
      return [{ line: prose[0]!.number, message: "Start with the first header." }];
    },
  },
  {
    id: "text.closing",
    blocking: false,
    check: ({ closing: [first] }) => first ? [{ line: first.number, message: "End with the last item." }] : [],
  },
  softAsk,
  {
    id: "item.stands-alone",
    blocking: false,
    teach: () => 'Each item stands alone: words first, ids in brackets, jargon glossed, no "see above".',
    check: (report) =>
      eachItem(
        report,
        (item, section) =>
          BARE_ID.test(oneLine(item.title))
            ? `${quoted(item)} is only a name. Say what it is, with the id in brackets.`
            : !(["PENDING", "DECISION"].includes(section) && pointsAbove(item)) &&
              POINTS_ELSEWHERE.test(`${item.title} ${bodyText({ ...item, body: item.body.filter(isProse) })}`) &&
              `${quoted(item)} points elsewhere. Give the facts in the item.`,
      ),
  },
];

type Complaint = string | false | undefined;

function eachSection({ sections }: Report, judge: (section: Section, before: Section[]) => Complaint): Problem[] {
  const firstOfEach = new Map<SectionName, Section>();
  return sections.flatMap((section) => {
    const message = judge(section, [...firstOfEach.values()]);
    if (!firstOfEach.has(section.name)) firstOfEach.set(section.name, section);
    return message ? [{ line: section.line, message }] : [];
  });
}

function eachItem({ sections }: Report, judge: (item: Item, section: SectionName) => Complaint): Problem[] {
  return sections.filter(({ name }) => name !== "ALL FINISHED").flatMap(({ name, items }) =>
    items.flatMap((item) => {
      const message = judge(item, name);
      return message ? [{ line: item.line, message }] : [];
    })
  );
}

/** A list or a table belongs to the sentence that leads into it, with or without a blank line. */
function startsParagraph([first]: Line[]): boolean {
  return !LIST_MARK.test(first!.text) && !first!.text.trimStart().startsWith("|");
}

function quoted(item: Item): string {
  return `"${oneLine(item.title, 40)}"`;
}

function runsTogether(line: Line): boolean {
  if (!isProse(line) || line.text.trimStart().startsWith("|")) return false;
  const text = withoutCodeSpans(line.text).replace(/&\w{2,8};|https?:\S+/g, "");
  // "`a`, `b` and `c`" is a sentence; one more, or no "and", and it is a list.
  return (text.match(/[·;]/g) ?? []).length >= 2 || /(?:`…`[\s,/·;+]{1,3}){2}`…`/.test(text);
}
