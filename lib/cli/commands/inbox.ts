import type { BoardRow } from "../../app/board.ts";
import { nameOf } from "../../app/candidate.ts";
import { candidates } from "../../app/find_session.ts";
import { dismiss, restore, type Settled, settled, type Which } from "../../app/inbox.ts";
import { oneLine, printable } from "../../base/printable.ts";
import { age } from "../../base/wording.ts";
import type { InboxItem } from "../../features/attention/inbox_item.ts";
import { painted, span, wrap } from "../board/lines.ts";
import { readWholeBoard } from "../board/read.ts";
import { here } from "../client.ts";
import { type Command, type ExitCode, jsonFlag } from "../command.ts";
import { askOthers, reportMissing } from "../machines/list.ts";
import { locate } from "../machines/locate.ts";
import { paint, print, printJson, type Style, terminalWidth } from "../output.ts";
import { diffStyle } from "../patch_view.ts";
import { projectFlag, projectIn } from "../project_flag.ts";

const STYLES: Record<InboxItem["kind"], Style> = {
  permission: "yellow",
  decision: "magenta",
  pending: "cyan",
  broken: "red",
};

const MAX_SETTLED = 50;

export const command: Command = {
  maxOperands: 0,
  about: "Lists what you owe, across agents. An item leaves when you answer it, say that it is done, or dismiss it.\n" +
    "WHAT is an item's id, a session, a project, or `all`.",
  flags: {
    all: { help: "Also list what has been settled" },
    project: projectFlag,
    dismiss: { help: "Take items out", value: "WHAT", multiple: true },
    restore: { help: "Bring back an item, or what the last dismissal took", value: "WHAT", multiple: true },
    json: jsonFlag,
  },
  examples: [
    ["handback inbox", "see what you owe"],
    ["handback inbox --dismiss shop", "drop one project's items"],
    ["handback inbox --restore all", "take the last dismissal back"],
  ],
  async run(args): Promise<ExitCode> {
    const project = projectIn(args);
    for (const name of args.values("dismiss")) await move(dismiss, name, project);
    for (const name of args.values("restore")) {
      if (await move(restore, name, project) === 0) {
        throw new Error(`Nothing of "${oneLine(name)}" has been dismissed.`);
      }
    }
    const { rows, missing } = await readWholeBoard(project);
    const past = args.has("all")
      ? [...await here(settled, { project }), ...(await askOthers(settled, { project })).rows]
        .sort((a, b) => b.settledAt.localeCompare(a.settledAt))
      : [];
    const open = rows.flatMap(({ items, machine }) => items.map((item) => ({ ...item, machine })));
    if (args.has("json")) printJson([...open, ...past]);
    else print([describeInbox(rows, Date.now()), ...describeSettled(past, Date.now())].join("\n"));
    reportMissing(missing);
    return 0;
  },
};

/** Returns how many items it moved. A name that fits a session is never taken for an item, nor an id for a project. */
async function move(operation: typeof dismiss, name: string, project: string | undefined): Promise<number> {
  const everywhere = async (which: Which): Promise<number> =>
    (await here(operation, which)).length + (await askOthers(operation, which)).rows.length;
  if (name === "all") return everywhere({ all: true, project });
  const fitting = [...await here(candidates, { name }), ...(await askOthers(candidates, { name })).rows];
  if (fitting.length > 0 && fitting.every(({ fit, isProject }) => fit === "name" && isProject)) {
    return everywhere({ project: name });
  }
  // Ids of items repeat from one machine to the next, so another machine's is named as MACHINE:ID.
  const { call, session } = await locate(name);
  const asItem = fitting.length === 0 ? await call(operation, { item: session }) : [];
  return (asItem.length > 0 ? asItem : await call(operation, { session })).length;
}

function describeSettled(items: readonly Settled[], now: number): string[] {
  const lines = items.slice(0, MAX_SETTLED).map(({ id, project, kind, title, settled, settledAt }) =>
    `  ${settled.padEnd(10)} ${oneLine(title, 300)} ${
      paint("dim", oneLine(`[${id}] ${kind} · ${project} · ${age(now - Date.parse(settledAt))} ago`))
    }`
  );
  const more = items.length > MAX_SETTLED
    ? [`  and ${items.length - MAX_SETTLED} earlier ones, which --json lists`]
    : [];
  return items.length > 0 ? ["", paint("bold", "Settled"), ...lines, ...more] : [];
}

export function describeInbox(rows: readonly BoardRow[], now: number): string {
  const width = (terminalWidth() ?? 0) > 40 ? terminalWidth() : undefined;
  return rows.filter(({ items }) => items.length > 0).map(({ host, machine, shortId, project, since, task, items }) =>
    [
      `${paint("bold", oneLine(project, 40))} ${
        paint(
          "dim",
          oneLine(`${host} ${nameOf({ machine, shortId })} · ${age(now - Date.parse(since))} · ${task}`, 100),
        )
      }`,
      ...items.flatMap(({ id, kind, title, detail }) => [
        `  ${paint(STYLES[kind], kind.padEnd(10))} ${oneLine(title, 300)} ${paint("dim", `[${oneLine(id, 20)}]`)}`,
        ...printable(detail).split("\n").filter((line) => line.trim() && !title.includes(line)).flatMap((line) =>
          (width ? wrap(line, width - 13) : [line]).map((part) => painted([span(part, diffStyle(detail, line))]))
        ).map((line) => `${" ".repeat(13)}${line}`),
      ]),
    ].join("\n")
  ).join("\n\n") || "You owe nothing.";
}
