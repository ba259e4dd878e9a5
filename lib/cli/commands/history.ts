import { history } from "../../app/history.ts";
import { ABOUT_SESSION, type Command, type ExitCode, jsonFlag, sinceIn } from "../command.ts";
import { describeHistory } from "../history_view.ts";
import { askOthers, reportMissing } from "../machines/list.ts";
import { locate } from "../machines/locate.ts";
import { print, printJson } from "../output.ts";
import { page } from "../pager.ts";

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
    const withinMs = sinceIn(args);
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
