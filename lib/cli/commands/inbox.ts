import type { BoardRow } from "../../app/board.ts";
import { nameOf } from "../../app/candidate.ts";
import { dismiss } from "../../app/dismiss.ts";
import { oneLine, printable } from "../../base/printable.ts";
import { age } from "../../base/wording.ts";
import type { InboxItem } from "../../features/attention/inbox_item.ts";
import { wrap } from "../board/lines.ts";
import { readWholeBoard } from "../board/read.ts";
import { type Command, type ExitCode, jsonFlag } from "../command.ts";
import { reportMissing } from "../machines/list.ts";
import { locate } from "../machines/locate.ts";
import { paint, print, printJson, type Style } from "../output.ts";

const STYLES: Record<InboxItem["kind"], Style> = {
  permission: "yellow",
  decision: "magenta",
  pending: "cyan",
  broken: "red",
};

export const command: Command = {
  maxOperands: 0,
  about: "Lists what you owe, across agents. An item leaves when you answer that agent, or dismiss it.",
  flags: { dismiss: { help: "Take a session's items out", value: "SESSION", multiple: true }, json: jsonFlag },
  examples: [["handback inbox", "see what you owe"], ["handback inbox --dismiss 3f2a", "drop one agent's items"]],
  async run(args): Promise<ExitCode> {
    for (const name of args.values("dismiss")) {
      const { call, session } = await locate(name);
      await call(dismiss, { session });
    }
    const { rows, missing } = await readWholeBoard();
    if (args.has("json")) printJson(rows.flatMap(({ items, machine }) => items.map((item) => ({ ...item, machine }))));
    else print(describeInbox(rows, Date.now()));
    reportMissing(missing);
    return 0;
  },
};

export function describeInbox(rows: readonly BoardRow[], now: number): string {
  const width = process.stdout.columns > 40 ? process.stdout.columns : undefined;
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
          width ? wrap(line, width - 13) : line
        ).map((line) => `${" ".repeat(13)}${line}`),
      ]),
    ].join("\n")
  ).join("\n\n") || "You owe nothing.";
}
