// The report for a terminal.
import type { styleText } from "node:util";
import { oneLine } from "../base/printable.ts";
import { count } from "../base/wording.ts";
import type { PastFinding, Report } from "./report.ts";
import { dateOf, doubts, figure, groups, NEXT_STEP, rateTable, scope, TITLES } from "./wording.ts";

const MAX_OF_A_KIND = 5;
const MAX_SKIPPED = 5;

type Paint = (style: Parameters<typeof styleText>[0], text: string) => string;

export function reportLines(report: Report, paint: Paint): string[] {
  const found = groups(report);
  const width = Math.max(0, ...found.map(({ findings }) => figure(findings.length).length));
  const table = rateTable(report).map((row) => row.map((cell) => oneLine(cell, 40)));
  const padded = table.map((row) =>
    row.map((cell, column) => cell.padEnd(Math.max(...table.map((other) => other[column]!.length)))).join("  ")
      .trimEnd()
  );
  const describe = (finding: PastFinding): string[] => [
    "",
    `  ${paint("dim", oneLine(`${dateOf(finding)}  ${finding.host}  ${finding.project}`, 400))}`,
    ...finding.said ? [`  Said: "${oneLine(finding.said, 400)}"`] : [],
    `  ${finding.said ? "Seen: " : ""}${oneLine(finding.ran, 600)}`,
    `  ${paint("cyan", oneLine(finding.resume, 2000))}`,
  ];
  const more = (n: number): string[] => n > 0 ? [`  ${figure(n)} more. --html and --json list all of them.`] : [];
  const { sessions, skipped } = report;
  return [
    [
      sessions === 0
        ? "No session was found. Try a longer --since, or name the files or folders that hold the transcripts."
        : paint("bold", found.length === 0 ? `Nothing was found in ${scope(report)}.` : `In ${scope(report)}:`),
      ...found.map(({ headline, findings }) =>
        `  ${paint("bold", figure(findings.length).padStart(width))} ${headline}`
      ),
      ...[doubts(report) ?? []].flat(),
    ],
    ...found.flatMap(({ kind, findings }) => [
      [paint("bold", TITLES[kind]), ...findings.slice(0, MAX_OF_A_KIND).flatMap(describe)],
      more(findings.length - MAX_OF_A_KIND),
    ]),
    found.length > 0 && padded.length > 1 ? [paint("bold", padded[0]!), ...padded.slice(1)] : [],
    skipped.length === 0 ? [] : [
      `Skipped ${count(skipped.length, "file")}, whole or in part:`,
      ...skipped.slice(0, MAX_SKIPPED).map(({ file, why }) => `  ${oneLine(`${file}: ${why}`, 600)}`),
      ...more(skipped.length - MAX_SKIPPED),
    ],
    [`${found.length > 0 ? NEXT_STEP : "To watch the next ones:"} ${paint("bold", "handback install")}`],
  ].filter((lines) => lines.length > 0).flatMap((lines, index) => index > 0 ? ["", ...lines] : lines);
}
