import { history } from "../../app/history.ts";
import { oneLine } from "../../base/printable.ts";
import { ABOUT_SESSION, type Command, type ExitCode, jsonFlag, UsageError } from "../command.ts";
import { describeHistory } from "../history_view.ts";
import { askOthers, reportMissing } from "../machines/list.ts";
import { locate } from "../machines/locate.ts";
import { print, printJson } from "../output.ts";
import { page } from "../pager.ts";

const UNITS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };

export const command: Command = {
  operands: "[SESSION]",
  maxOperands: 1,
  about: `Lists turns, newest first: of one session, or of every agent.\n${ABOUT_SESSION}`,
  flags: { since: { help: "Only those since then, such as 45m, 2h or 3d", value: "AGE" }, json: jsonFlag },
  examples: [
    ["handback history --since 2h", "all that happened while you were away"],
    ["handback history shop", "one agent's turns"],
  ],
  async run(args): Promise<ExitCode> {
    const withinMs = args.has("since") ? lengthOf(args.value("since")!) : undefined;
    const { call, machine, session } = await locate(args.positionals[0]);
    const rows = await call(history, { session, withinMs });
    for (const row of rows) row.machine = machine;
    const others = session ? { rows: [], missing: [] } : await askOthers(history, { withinMs });
    reportMissing(others.missing);
    const all = others.rows.length === 0 ? rows : [...rows, ...others.rows].sort((a, b) => b.at.localeCompare(a.at));
    if (args.has("json")) printJson(all);
    else if (all.length === 0) print(args.has("since") ? "No turn in that time." : "No turn has been recorded yet.");
    else await page(describeHistory(all, Date.now()).join("\n"));
    return 0;
  },
};

function lengthOf(text: string): number {
  if (!/^(?:\d+(?:\.\d+)?[smhdw])+$/.test(text)) {
    throw new UsageError(`--since needs a length of time such as 45m, 2h, 1h30m or 3d, not "${oneLine(text, 40)}".`);
  }
  return [...text.matchAll(/([\d.]+)(\w)/g)].reduce((sum, [, amount, unit]) => sum + Number(amount) * UNITS[unit!]!, 0);
}
