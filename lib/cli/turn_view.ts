import { whyFailed } from "../app/problems.ts";
import type { TurnView } from "../app/show.ts";
import { oneLine, printable } from "../base/printable.ts";
import { age, count } from "../base/wording.ts";
import { describeRun } from "../features/proof/messages.ts";
import { describeFinding } from "../model/finding.ts";
import { describeProblems } from "./problem_view.ts";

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
    ...view.running
      ? [`Now:    ${oneLine(view.running.what)}, for ${age(Date.now() - Date.parse(view.running.since))}`]
      : [],
    ...view.queued.map((note) => `Queued: ${oneLine(note, 400)}`),
    `Tests:  ${view.tests}${view.testsNote ? `. ${oneLine(view.testsNote, 400)}` : ""}`,
    ...view.problems.length > 0 ? ["", heading("Problems"), ...describeProblems(view.problems)] : [],
    ...list("Changed", view.changed.map((path) => undone.has(path) ? `${path} (undone)` : path)),
    ...list("Changed by someone or something else", view.unclear),
    ...list("Commits", view.commits.map(({ id, subject }) => `${id.slice(0, 7)} ${subject}`)),
    ...view.runs.length > 0 ? ["", heading("Test runs"), ...view.runs.flatMap(linesOfRun)] : [],
    ...list(
      "Guard",
      view.stops.map(({ answer, part, loss, code }) =>
        `${answer}${code ? ` (allow ${code})` : ""}: ${part} would cost ${loss}`
      ),
    ),
    ...list("Sent back for", [...new Set(view.sentBack.flat().map(lineOfFinding))]),
    ...list(
      "Findings",
      view.findings.filter(({ rule }) => !view.problems.some((one) => one.rule === rule)).map(lineOfFinding),
    ),
    ...view.answers.flatMap((answer, index) => [
      "",
      heading(`Answer ${index + 1} of ${view.answers.length}`),
      ...printable(answer).split("\n"),
    ]),
  ];
}

function linesOfRun(run: TurnView["runs"][number], at: number, runs: TurnView["runs"]): string[] {
  const why = run.outcome === "failed" ? whyFailed({ ...run, lastLines: [] }) : [];
  const output = run.outcome !== "passed" && at === runs.length - 1 ? run.lastLines ?? [] : [];
  return [
    `  ${describeRun(run)}`,
    ...why.map((line) => `    ${line}`),
    ...output.map((line) => `    │ ${oneLine(line)}`),
  ];
}

function lineOfFinding(finding: TurnView["findings"][number]): string {
  return `${describeFinding(finding) ?? finding.message} [${finding.rule}]`;
}
