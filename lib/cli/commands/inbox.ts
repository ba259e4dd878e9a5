import { dismiss } from "../dismiss.ts";
import type { InboxItem } from "../../features/attention/inbox.ts";
import { type BoardRow, nameOf } from "../board/board_row.ts";
import { readWholeBoard } from "../board/read.ts";
import { locate } from "../machines/locate.ts";
import { wrap } from "../board/lines.ts";
import { oneLine, printable } from "../../base/printable.ts";
import { age } from "../../base/wording.ts";
import { type Command, type ExitCode, jsonFlag, UsageError } from "../command.ts";
import { paint, print, printError, printJson, type Style } from "../output.ts";
import { sessionNamed } from "../pick_session.ts";
import { withStoreAsync } from "../../app/open_store.ts";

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
      const elsewhere = await locate(name);
      if (!elsewhere) {
        await withStoreAsync((store) => Promise.resolve(dismiss(store, sessionNamed(store, name), Date.now())));
      } else {
        const { runOn } = await import("../machines/ssh.ts");
        const { status, stderr } = await runOn(elsewhere.machine, { argv: ["inbox", `--dismiss=${elsewhere.name}`] });
        if (status !== 0) throw new UsageError(oneLine(`${elsewhere.machine}: ${stderr}`, 400));
      }
    }
    const { rows, missing } = await readWholeBoard();
    if (args.has("json")) printJson(rows.flatMap(({ items, machine }) => items.map((item) => ({ ...item, machine }))));
    else print(describeInbox(rows, Date.now()));
    for (const sentence of missing) printError(`handback: ${sentence}`);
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
