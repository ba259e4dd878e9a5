import { basename } from "node:path";
import { nameOf } from "../app/candidate.ts";
import type { AgentDigest } from "../app/digest.ts";
import type { HistoryRow } from "../app/history.ts";
import { oneLine } from "../base/printable.ts";
import { age, count } from "../base/wording.ts";
import type { TestState } from "../model/proof.ts";
import { paint, type Style } from "./output.ts";
import { damageWords } from "./problem_view.ts";

const MAX_PROBLEMS = 10;

const TEST_STYLES: Record<TestState, Style> = {
  "passed": "green",
  "partial": "yellow",
  "failed": "red",
  "unverified": "yellow",
  "not-needed": "dim",
};

/** A line for each turn, safe to print. */
export function describeHistory(rows: readonly HistoryRow[], now: number): string[] {
  const cells = rows.map(({ at, cwd, host, machine, shortId, turn, tests, changed, undone, commits }) => [
    `${age(now - Date.parse(at))} ago`,
    oneLine(basename(cwd), 24),
    oneLine(`${host} ${nameOf({ machine, shortId })}`, 80),
    `turn ${turn}`,
    tests,
    [
      changed.length > 0 && describeFiles(changed.length, undone.length),
      commits.length > 0 && count(commits.length, "commit"),
    ]
      .filter(Boolean).join(", ") || "-",
  ]);
  const widths = cells.reduce(
    (most, row) => row.map((cell, at) => Math.max(cell.length, most[at] ?? 0)),
    [] as number[],
  );
  return rows.map(({ tests, prompt, headline, open, problems }, index) => {
    const padded = cells[index]!.map((cell, at) => cell.padEnd(widths[at]!));
    const outcome = open ? "(no stop yet)" : oneLine(headline, 100);
    const damage = problems.length > 0 ? `${paint("red", `[${damageWords(problems).join(", ")}]`)} ` : "";
    const style = problems.some(({ rule }) => rule === "tests.weakened") ? "red" : TEST_STYLES[tests];
    return `${padded.with(4, paint(style, padded[4]!)).join("  ")}  ${damage}${oneLine(prompt, 50)} → ${outcome}`;
  });
}

/** A paragraph for each agent, safe to print. */
export function describeDigest(agents: readonly AgentDigest[]): string {
  return agents.map((agent) => {
    const { project, host, task, state, headline, tests, turns, changed, commits, problems, owed } = agent;
    const facts = [
      state,
      count(turns, "turn"),
      changed.length > 0 && count(changed.length, "file"),
      commits.length > 0 && count(commits.length, "commit"),
      tests !== "not-needed" && `tests ${tests}`,
      `worked ${age(agent.workedMs)}`,
      agent.waitedMs >= 1000 && `waited ${age(agent.waitedMs)} for you`,
    ];
    const earlier = problems.length - MAX_PROBLEMS;
    return [
      `${paint("bold", oneLine(project, 40))} ${oneLine(`${host} ${nameOf(agent)} · ${task}`, 100)}`,
      ...earlier > 0 ? [`  ${paint("red", `✗ ${count(earlier, "earlier problem")}`)}`] : [],
      ...problems.slice(-MAX_PROBLEMS).map(({ turn, message }) =>
        `  ${paint("red", `✗ Turn ${turn}:`)} ${oneLine(message, 300)}`
      ),
      ...owed.map((title) => `  ${paint("magenta", "◆ For you:")} ${oneLine(title, 300)}`),
      ...headline && problems.length + owed.length === 0 ? [`  ${oneLine(headline, 300)}`] : [],
      `  ${paint("dim", facts.filter(Boolean).join(" · "))}`,
    ].join("\n");
  }).join("\n\n");
}

function describeFiles(changed: number, undone: number): string {
  return count(changed, "file") + (undone === 0 ? "" : undone === changed ? " (undone)" : ` (${undone} undone)`);
}
