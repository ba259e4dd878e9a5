import { loadAdapters } from "../../../adapters/hosts.ts";
import { dismiss } from "../dismiss.ts";
import type { InboxItem } from "../../features/attention/inbox.ts";
import { readBoard, type Row } from "../../features/attention/rows.ts";
import { wrap } from "../board/lines.ts";
import { oneLine, printable } from "../../base/printable.ts";
import { age } from "../../base/wording.ts";
import { type Command, type ExitCode, jsonFlag } from "../command.ts";
import { paint, print, printJson, type Style } from "../output.ts";
import { sessionNamed } from "../pick_session.ts";
import { foldOldSpool, withStore } from "../../hook/read_store.ts";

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
    await foldOldSpool();
    const adapters = await loadAdapters();
    const now = Date.now();
    const rows = withStore((store) => {
      const dismissed = args.values("dismiss").map((prefix) => sessionNamed(store, prefix));
      for (const session of dismissed) dismiss(store, session, now);
      return readBoard(store, adapters, process.env, now).filter(({ inbox }) => inbox.length > 0);
    });
    if (args.has("json")) printJson(rows.flatMap(({ inbox }) => inbox));
    else print(describeInbox(rows, now));
    return 0;
  },
};

export function describeInbox(rows: readonly Row[], now: number): string {
  const width = process.stdout.columns > 40 ? process.stdout.columns : undefined;
  return rows.filter(({ inbox }) => inbox.length > 0).map(({ session, shortId, project, since, inbox }) =>
    [
      `${paint("bold", oneLine(project, 40))} ${
        paint(
          "dim",
          oneLine(`${session.host} ${shortId} · ${age(now - since)} · ${session.attention.task}`, 100),
        )
      }`,
      ...inbox.flatMap(({ id, kind, title, detail }) => [
        `  ${paint(STYLES[kind], kind.padEnd(10))} ${oneLine(title, 300)} ${paint("dim", `[${oneLine(id, 20)}]`)}`,
        ...printable(detail).split("\n").filter((line) => line.trim() && !title.includes(line)).flatMap((line) =>
          width ? wrap(line, width - 13) : line
        ).map((line) => `${" ".repeat(13)}${line}`),
      ]),
    ].join("\n")
  ).join("\n\n") || "You owe nothing.";
}
