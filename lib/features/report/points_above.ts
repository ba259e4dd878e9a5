import { oneLine } from "../../base/printable.ts";
import { isProse, LIST_MARK, withoutCodeSpans } from "../../turn/answer/lines.ts";
import type { Item } from "../../turn/answer/parse.ts";
import type { ReportRule } from "./rule.ts";

/** "above" with no object: not "above 80%", "Node 20 or above" or "the folder above". */
const ABOVE =
  /(?<!\b(?:or|and|levels?|folder|directory|dir|tier|just|right|directly) |-)\babove(?:-?mentioned\b|(?=\s*(?:$|[.,;:!?)—–*]|\(|(?:and|or|to|for|in|on|is|are|was|were|then|before|after|with|when|once|if|which|so|as|by|first|now|yourself|do|does|should|would|will|needs?)\b)))|\b(?:the|see) above\b/i;

/** The inbox shows such an item with nothing around it. */
export const owedStandsAlone: ReportRule = {
  id: "item.points-above",
  blocking: true,
  check: ({ sections }) =>
    sections.filter(({ name }) => name === "PENDING" || name === "DECISION").flatMap(({ items }) => items)
      .filter(pointsAbove).map(({ line, title }) => ({
        line,
        message: `"${
          oneLine(title, 40)
        }" points above, but the user's inbox shows it alone. Give the facts in the item.`,
      })),
};

/** After code, a list or a table of the item's own, "above" may mean that. */
export function pointsAbove({ titleLine, body }: Item): boolean {
  const own = body.findIndex(({ fenced, text }) => fenced || LIST_MARK.test(text) || /^\s*\|/.test(text));
  const lines = [titleLine, ...own < 0 ? body : body.slice(0, own + 1)].filter(isProse);
  return ABOVE.test(lines.map(({ text }) => withoutCodeSpans(text)).join(" "));
}
