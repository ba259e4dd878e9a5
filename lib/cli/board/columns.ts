import type { TestState } from "../../model/proof.ts";
import { type Entry, LOOKS } from "./entries.ts";
import { clip, fit, type Line, type Span, span, widthOf } from "./lines.ts";

const GAP = 2;
const LEAST_TASK = 16;

const TESTS: Record<TestState, Span> = {
  passed: span("passed", "green"),
  partial: span("partial", "yellow"),
  failed: span("failed", "red"),
  unverified: span("unverified", "yellow"),
  "not-needed": span(""),
};

interface Column {
  title: string;
  /** The lowest is dropped first. */
  worth: number;
  /** It shrinks to this before any column is dropped. */
  least?: number;
  cell(entry: Entry, age: (since: number) => string): Line;
}

const COLUMNS: readonly Column[] = [
  { title: "", worth: 11, cell: ({ need }) => [span(LOOKS[need].mark, LOOKS[need].style)] },
  {
    title: "STATE",
    worth: 5,
    cell: ({ need, state }) => [span(need === "idle" ? need : state, LOOKS[need].style)],
  },
  { title: "FOR", worth: 8, cell: ({ since }, age) => [span(age(since).padStart(3), "dim")] },
  { title: "PROJECT", worth: 10, least: 12, cell: ({ project }) => [span(project, "bold")] },
  { title: "BRANCH", worth: 1, least: 10, cell: ({ branch }) => [span(branch, "blue")] },
  { title: "HOST", worth: 2, cell: ({ host }) => [span(host, "dim")] },
  { title: "ID", worth: 4, cell: ({ id }) => [span(id, "dim")] },
  {
    title: "TESTS",
    worth: 7,
    cell: ({ tests, damage }) => [damage === "weakened" && tests !== "failed" ? span(damage, "red") : TESTS[tests]],
  },
  { title: "OWED", worth: 3, cell: ({ items }) => [span(items.length > 0 ? String(items.length) : "", "magenta")] },
];

export interface Table {
  titles: Line;
  row(entry: Entry): Line;
}

/** Aligns `entries` in `width` cells, which may be Infinity. */
export function layOut(entries: readonly Entry[], width: number, age: (since: number) => string): Table {
  const isShown = (name: string): boolean => shown.some(({ title }) => title === name);
  const start = ({ project, task }: Entry): string => `${project} ${task.slice(0, LEAST_TASK - 1)}`;
  const alike = Map.groupBy(entries, start);
  // Where the id has no column, it leads the task of agents that would look the same.
  const taskOf = (entry: Entry): string =>
    shown.length > 0 && !isShown("ID") && alike.get(start(entry))!.length > 1
      ? `${entry.id} ${entry.task}`
      : entry.task;
  const task: Column = { title: "TASK", worth: 6, least: LEAST_TASK, cell: (entry) => [span(taskOf(entry), "dim")] };
  const headline: Column = {
    title: "HEADLINE",
    worth: 9,
    least: width < 60 ? 14 : 24,
    cell(entry) {
      const { running, steering, damage, items } = entry;
      const text = running && items.length === 0 ? `${running.what} (${age(running.since)})` : entry.headline;
      const flag = steering ?? (items.length === 0 && damage !== "weakened" ? damage : undefined);
      return [
        ...flag ? [span(`[${flag}] `, steering ? "cyan" : "red")] : [],
        // An agent at work has no headline yet, and its task is what there is to know.
        text || isShown("TASK") ? span(text) : span(taskOf(entry), "dim"),
      ];
    },
  };
  let shown: (Column & { full: number; size: number })[] = [];
  shown = [...COLUMNS, task, headline].flatMap((column) => {
    const widest = entries.reduce((most, entry) => Math.max(most, widthOf(column.cell(entry, age))), 0);
    const full = Math.max(widest, column.title.length);
    return widest === 0 ? [] : [{ ...column, full, size: Math.min(full, column.least ?? full) }];
  });
  const gapAfter = (index: number): number => index === shown.length - 1 ? 0 : index === 0 ? 1 : GAP;
  const spare = (): number => shown.reduce((left, { size }, index) => left - size - gapAfter(index), width);

  while (shown.length > 2 && spare() < 0) {
    const lowest = Math.min(...shown.map(({ worth }) => worth));
    shown = shown.filter(({ worth }) => worth !== lowest);
  }
  // What is left goes round, and the headline gets three shares of it.
  for (let cut = shown; cut.length > 0 && spare() > 0; cut = cut.filter(({ size, full }) => size < full)) {
    for (const column of cut) {
      column.size += Math.min(column.title === headline.title ? 3 : 1, column.full - column.size, spare());
    }
  }
  const join = (cellOf: (column: Column) => Line): Line =>
    clip(
      shown.flatMap((column, index) =>
        gapAfter(index) === 0
          ? clip(cellOf(column), column.size)
          : [...fit(cellOf(column), column.size), span(" ".repeat(gapAfter(index)))]
      ),
      width,
    );
  return { titles: join(({ title }) => [span(title, "dim")]), row: (entry) => join(({ cell }) => cell(entry, age)) };
}
