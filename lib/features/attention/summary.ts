import { isProse, LIST_MARK } from "../../turn/answer/lines.ts";
import { bodyText, type Item, type Report, sectionOf } from "../../turn/answer/parse.ts";
import type { SectionName } from "../../turn/answer/sections.ts";
import { oneLine, printable } from "../../base/printable.ts";
import type { OwedItem } from "../../model/attention.ts";

const MAX_DETAIL_LENGTH = 1200;
/** The output of `handback status` ends an answer, and so would end its last item. */
const FOOTER = /^(`{3,}|~{3,})\w*\nTask {2,}.*\nContext {2}[^]*?\n\1$/m;
const OWED: readonly [SectionName, OwedItem["kind"]][] = [["DECISION", "decision"], ["PENDING", "pending"], [
  "BROKEN",
  "broken",
]];
const BY_URGENCY: readonly SectionName[] = [
  "DECISION",
  "PENDING",
  "BROKEN",
  "IN PROGRESS",
  "DONE",
  "DISPATCHED",
  "QUEUED",
];

export function owedItems(report: Report): Omit<OwedItem, "id">[] {
  return OWED.flatMap(([name, kind]) =>
    report.sections.filter((section) => section.name === name).flatMap(({ items }) => items)
      .map((item) => ({ kind, title: plain(item.title), detail: detailOf(item) }))
  );
}

/** The one line that stands for an answer: its most urgent item, else its first line. */
export function headlineOf(report: Report): string {
  const item = BY_URGENCY.flatMap((name) => sectionOf(report, name)?.items[0] ?? [])[0];
  const prose = report.lines.filter(isProse);
  return item ? plain(item.title) : plain(prose[0]?.text ?? "");
}

export function inProgressOf(report: Report): string | undefined {
  const item = sectionOf(report, "IN PROGRESS")?.items[0];
  return item && plain(item.title);
}

/** A title that ran on has its sentence on the same line. */
function detailOf(item: Item): string {
  const rest = item.form === "title"
    ? ""
    : item.titleLine.text.split(item.title).slice(1).join(item.title).replace(/^[*_\s:—–-]+/, "");
  const text = printable(withoutBold([rest, bodyText(item).replace(FOOTER, "").trimEnd()].filter(Boolean).join("\n")));
  return text.length > MAX_DETAIL_LENGTH ? `${text.slice(0, MAX_DETAIL_LENGTH)}…` : text;
}

function plain(text: string): string {
  return oneLine(withoutBold(text.replace(LIST_MARK, "").replace(/^#+\s*/, "")), 300);
}

/** The stars of a glob, of a power, of a masked secret and in code are no marks. */
export function withoutBold(text: string): string {
  return text.replace(/(```[^]*?```|`[^`\n]*`|\/\*\*|\*\*\/|\w\*\*\w| \*\* |(?<=[\s=:"'])\*\*\*(?!\w))|\*\*/g, "$1");
}
