import type { TurnView } from "../app/show.ts";
import { oneLine, printable } from "../base/printable.ts";
import { count } from "../base/wording.ts";
import { describeRun } from "../features/proof/messages.ts";
import type { Finding } from "../model/finding.ts";

const OUTCOMES: Record<TurnView["outcome"], string> = {
  open: "no stop yet",
  clean: "ended with no fault",
  blocked: "sent back to the agent",
  observed: "ended with faults, which were recorded and not sent back",
  released: "ended at the cap, with faults",
  waiting: "waiting for background work",
};

/** The view as lines that are safe to print. */
export function describeTurn(view: TurnView, heading: (text: string) => string): string[] {
  const undone = new Set(view.undone);
  const list = (title: string, items: string[]): string[] =>
    items.length > 0 ? ["", heading(title), ...items.map((item) => `  ${oneLine(item, 400)}`)] : [];
  return [
    heading(oneLine(`${view.host} ${view.session} in ${view.cwd}`)),
    `Prompt: ${printable(view.prompt)}`,
    ...view.laterPrompts.map((prompt) => `Then:   ${printable(prompt)}`),
    `Turn:   ${view.turn}, ${OUTCOMES[view.outcome]}${view.blocks > 0 ? ` (${count(view.blocks, "block")})` : ""}`,
    `Tests:  ${view.tests}${view.testsNote ? `. ${oneLine(view.testsNote, 400)}` : ""}`,
    ...list("Changed", view.changed.map((path) => undone.has(path) ? `${path} (undone)` : path)),
    ...list("Changed by someone or something else", view.unclear),
    ...list("Commits", view.commits.map(({ id, subject }) => `${id.slice(0, 7)} ${subject}`)),
    ...list("Test runs", view.runs.map(describeRun)),
    ...list("Weakened tests", view.weakened),
    ...list(
      "Guard",
      view.stops.map(({ answer, part, loss, code }) =>
        `${answer}${code ? ` (allow ${code})` : ""}: ${part} would cost ${loss}`
      ),
    ),
    ...list("Sent back for", [...new Set(view.sentBack.flat().map(describeFinding))]),
    ...list("Findings", view.findings.map(describeFinding)),
    ...view.answers.flatMap((answer, index) => [
      "",
      heading(`Answer ${index + 1} of ${view.answers.length}`),
      ...printable(answer).split("\n"),
    ]),
  ];
}

function describeFinding({ rule, message }: Pick<Finding, "rule" | "message">): string {
  return `${message} [${rule}]`;
}
