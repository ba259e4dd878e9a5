import type { Need, Row } from "./rows.ts";

const MAX_NAME_LENGTH = 20;
const COUNTED: readonly Need[] = ["stale", "done", "working"];

/** One line for a status bar. Bars read `#`, `%`, `<` and more as markup, so a name keeps only plain characters. */
export function statusLine(rows: readonly Pick<Row, "need" | "project">[]): string {
  const needy = rows.filter(({ need }) => need === "input" || need === "owed");
  const name = needy[0]?.project.replace(/[^\w.\u00c0-\u1fff\u3040-\ud7a3-]/g, "_").slice(0, MAX_NAME_LENGTH);
  const counts = COUNTED.map((label) => [rows.filter(({ need }) => need === label).length, label] as const);
  return [
    ...name === undefined ? [] : [`${needy.length} ${needy.length === 1 ? "needs" : "need"} you: ${name}`],
    ...counts.filter(([count]) => count > 0).map((pair) => pair.join(" ")),
  ].join(" · ");
}
