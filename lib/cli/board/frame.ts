import type { Style } from "../output.ts";
import { age, count } from "../../base/wording.ts";
import { NEEDS } from "../../features/attention/rows.ts";
import { answerHints, draftLine } from "./answer_keys.ts";
import { diffStyle } from "../patch_view.ts";
import { layOut } from "./columns.ts";
import { type Entry, LOOKS, NO_AGENTS } from "./entries.ts";
import { clip, fit, type Line, plain, type Span, span, widthOf, wrap } from "./lines.ts";
import { matching, showsPage } from "./view.ts";
import type { Reach, View } from "./view_state.ts";

export interface Size {
  columns: number;
  rows: number;
}

export interface Frame extends Reach {
  /** One for each row of the terminal. */
  lines: Line[];
}

/** Below these heights the list gives up its headings, and its preview. */
const ROWS_FOR_HEADINGS = 8;
const ROWS_FOR_PREVIEW = 14;

const KIND_STYLES: Record<Entry["items"][number]["kind"], Style> = {
  permission: "yellow",
  decision: "magenta",
  pending: "cyan",
  broken: "red",
};

const HINTS: Record<Exclude<View["mode"], "answer">, string[]> = {
  list: [
    "↑↓ move",
    "a answer",
    "r reply",
    "enter jump",
    "space details",
    "v diff",
    "u undo",
    "d dismiss",
    "/ filter",
    "q quit",
    "? help",
  ],
  filter: ["enter keep", "esc clear"],
  details: ["↑↓ scroll", "[] turns", "v diff", "u undo", "enter jump", "d dismiss", "q quit", "esc back"],
  diff: ["↑↓ scroll", "[] turns", "l details", "u undo", "q quit", "esc back"],
  undo: ["y undo", "↑↓ scroll", "esc cancel"],
  help: ["q quit", "esc back"],
};

const HELP: readonly Span[] = [
  span("Keys", "bold"),
  ...[
    ["↑ ↓ k j", "Move, or scroll"],
    ["PgUp PgDn", "Move by a page"],
    ["g G", "Go to the top, or the bottom"],
    ["Enter", "Jump to the agent's tmux pane, or say where it is"],
    ["Space l →", "Details: the report, changed files, test runs, guard stops"],
    ["a", "Answer its most pressing item, after reading it whole. Tab goes to the next"],
    ["r", "Reply to its question, send its next prompt, or queue a note while it works"],
    ["s", "Send a finding, such as a false claim, back to the agent"],
    ["X", "Stop the agent before its next call"],
    ["[ ]", "Step to the agent's turn before, or after"],
    ["v", "Read the turn's diff"],
    ["u", "Undo the turn, after a preview"],
    ["d D", "Dismiss the agent's items, or take that back. Its report is kept"],
    ["/", "Filter by any words in a row"],
    ["Esc", "Go back, clear the filter, or quit"],
    ["q Ctrl-C", "Quit"],
  ].map(([keys, meaning]) => span(`  ${keys!.padEnd(11)}${meaning}`)),
  span(""),
  span("Marks", "bold"),
  ...NEEDS.map((need) => span(`  ${LOOKS[need].mark} ${LOOKS[need].group}`, LOOKS[need].style)),
];

export function renderFrame(view: View, { columns, rows }: Size, now: number): Frame {
  const top = rows >= 3 ? [header(view, columns)] : [];
  const bottom = footer(view, columns).slice(0, Math.floor(rows / 2));
  const size = { columns, rows: rows - top.length - bottom.length };
  const body = view.mode === "help"
    ? pager(HELP, view.scroll, size)
    : showsPage(view)
    ? pager(view.page.lines, view.scroll, size)
    : list(view, size, now);
  return { ...body, lines: [...top, ...filled(body.lines, size.rows), ...bottom].map((line) => clip(line, columns)) };
}

function filled(lines: Line[], rows: number): Line[] {
  return Array.from({ length: rows }, (_, index) => lines[index] ?? []);
}

function wrapped({ text, style }: Span, columns: number): Line[] {
  return wrap(text, Math.max(1, columns - 2)).map((part) => [span(` ${part}`, style)]);
}

function rule(label: Line, columns: number): Line {
  const start = label.length > 0 ? [span("─ ", "dim"), ...label, span(" ")] : [];
  return [...start, span("─".repeat(Math.max(0, columns - widthOf(start))), "dim")];
}

function header({ entries }: View, columns: number): Line {
  const counts = (worded: boolean): Line =>
    NEEDS.flatMap((need) => {
      const { mark, counted, style } = LOOKS[need];
      const total = entries.filter((entry) => entry.need === need).length;
      return total === 0 ? [] : [span(worded ? `   ${mark} ${total} ${counted}` : ` ${mark}${total}`, style)];
    });
  const name = span(" handback", "bold");
  return [[name, ...counts(true)], [name, ...counts(false)]].find((line) => widthOf(line) <= columns) ?? counts(false);
}

function footer(view: View, columns: number): Line[] {
  const { mode, filter, notice, problem } = view;
  const message = notice ? span(notice, "yellow") : problem ? span(problem, "red") : undefined;
  const filtering = mode === "filter" || (mode === "list" && filter !== "");
  const lead = filtering
    ? [
      span(` /${filter}${mode === "filter" ? "█" : ""}`, "yellow"),
      span(` ${matching(view).length} of ${view.entries.length} `, "dim"),
    ]
    : [];
  const hints = (mode === "answer" ? answerHints(view) : HINTS[mode]).map((
    hint,
  ): Line => [span(` ${hint.split(" ")[0]}`, "bold"), span(` ${hint.split(" ")[1]} `, "dim")]);
  // The last hint leads to all the others.
  while (hints.length > 1 && widthOf([...lead, ...hints.flat()]) > columns) hints.splice(-2, 1);
  const missing = mode === "list" ? view.missing ?? [] : [];
  const draft = mode === "answer" && view.draft !== undefined ? [[span(draftLine(view, columns))]] : [];
  return [...missing.map((text) => [span(` ${text}`, "red")]), ...message ? wrapped(message, columns) : [], ...draft, [
    ...lead,
    ...hints.flat(),
  ]];
}

function pager(text: readonly Span[], scroll: number, { columns, rows }: Size): Frame {
  const lines = text.flatMap((line) => wrapped(line, columns));
  const page = rows > 2 ? rows - 1 : rows;
  const maxScroll = Math.max(0, lines.length - page);
  const first = Math.min(scroll, maxScroll);
  const place = maxScroll > 0 ? [span(`${first + 1}–${first + page} of ${lines.length}`, "dim")] : [];
  return {
    lines: [...page < rows ? [rule(place, columns)] : [], ...lines.slice(first, first + page)],
    page,
    maxScroll,
  };
}

function list(view: View, { columns, rows }: Size, now: number): Frame {
  const entries = matching(view);
  const selected = entries.find(({ key }) => key === view.selected);
  if (!selected) {
    const why = view.entries.length > 0 ? "No agent matches. Esc clears the filter." : view.problem ? "" : NO_AGENTS;
    return { lines: [...rows > 3 ? [[]] : [], ...wrapped(span(why, "dim"), columns)], page: 1, maxScroll: 0 };
  }
  // Seconds would redraw the screen all the time.
  const table = layOut(entries, columns - 2, (since) => now - since < 60_000 ? "<1m" : age(now - since));
  const headed = rows >= ROWS_FOR_HEADINGS;
  const slots = entries.flatMap((entry, index): (Entry | Line)[] =>
    headed && entry.need !== entries[index - 1]?.need ? [[span(` ${LOOKS[entry.need].group}`, "bold")], entry] : [entry]
  );
  const top = headed ? [rule([], columns), [span("  "), ...table.titles]] : [];
  const previewRows = rows < ROWS_FOR_PREVIEW
    ? 0
    : Math.max(Math.floor(rows / 3), rows - top.length - slots.length - 1);
  const room = rows - top.length - previewRows;
  const first = Math.max(0, Math.min(slots.indexOf(selected) - Math.floor(room / 2), slots.length - room));
  const lines = slots.slice(first, first + room).map((slot): Line => {
    if (Array.isArray(slot)) return slot;
    const row = table.row(slot);
    return slot === selected
      ? [span("❯ ", "bold"), span(plain(fit(row, columns - 2)), "inverse")]
      : [span("  "), ...row];
  });
  if (headed && slots.length > room) {
    top[0] = rule([span(`${entries.indexOf(selected) + 1} of ${entries.length}`, "dim")], columns);
  }
  return {
    lines: [...top, ...filled(lines, room), ...preview(selected, { columns, rows: previewRows })],
    page: room,
    maxScroll: 0,
  };
}

function preview(
  { project, branch, host, id, task, headline, items, problems }: Entry,
  { columns, rows }: Size,
): Line[] {
  if (rows === 0) return [];
  const lines = [
    rule([span(project, "bold"), span(` ${[branch, host, id].filter(Boolean).join(" · ")}`, "dim")], columns),
    ...task ? [[span(` Task: ${task}`, "dim")]] : [],
    ...items.length === 0 ? wrapped(span(headline), columns) : [],
    ...items.length === 0 ? problems.flatMap((problem) => wrapped(span(problem, "red"), columns)) : [],
    ...items.flatMap(({ kind, title, detail }) => [
      ...wrapped(span(`${kind.toUpperCase()}  ${title}`, KIND_STYLES[kind]), columns),
      ...detail.split("\n").filter((line) => line.trim() && !title.includes(line))
        .flatMap((line) => wrapped(span(`  ${line}`, diffStyle(detail, line)), columns)),
    ]),
  ];
  if (lines.length <= rows) return lines;
  return [...lines.slice(0, rows - 1), [span(` … ${count(lines.length - rows + 1, "more line")}: press space`, "dim")]];
}
