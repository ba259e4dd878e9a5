import type * as v from "valibot";
import { history, type Period } from "../../app/history.ts";
import type { Operation } from "../../app/operation.ts";
import { ABOUT_SESSION, type Command, type ExitCode, jsonFlag, sinceIn } from "../command.ts";
import { describeDigest, describeHistory } from "../history_view.ts";
import { askOthers, reportMissing } from "../machines/list.ts";
import { locate } from "../machines/locate.ts";
import { print, printJson } from "../output.ts";
import { page } from "../pager.ts";
import { projectFlag, projectIn } from "../project_flag.ts";

export const command: Command = {
  operands: "[SESSION]",
  maxOperands: 1,
  about: `Lists turns, newest first: of one session, or of every agent.\n${ABOUT_SESSION}`,
  flags: {
    "by-agent": { help: "A digest of each agent, those with problems first" },
    project: projectFlag,
    since: { help: "Only those since then, such as 45m, 2h or 3d", value: "AGE" },
    json: jsonFlag,
  },
  examples: [
    ["handback history --by-agent --since 2h", "all that happened while you were away"],
    ["handback history shop", "one agent's turns"],
  ],
  async run(args): Promise<ExitCode> {
    const withinMs = sinceIn(args);
    const { call, machine, session } = await locate(args.positionals[0]);
    const period = { withinMs, project: projectIn(args) };
    const none = args.has("since") ? "No turn in that time." : "No turn has been recorded yet.";

    async function list<Row extends { machine: string | null }>(
      operation: Operation<typeof Period, v.GenericSchema<Row[]>>,
      order: (a: Row, b: Row) => number,
      describe: (rows: Row[]) => string,
    ): Promise<void> {
      const rows = await call(operation, { session, ...period });
      for (const row of rows) row.machine = machine;
      const others = session ? { rows: [], missing: [] } : await askOthers(operation, period);
      reportMissing(others.missing);
      const all = others.rows.length === 0 ? rows : [...rows, ...others.rows].sort(order);
      if (args.has("json")) printJson(all);
      else if (all.length === 0) print(none);
      else await page(describe(all));
    }
    if (args.has("by-agent")) {
      const { digest, problemsFirst } = await import("../../app/digest.ts");
      await list(digest, problemsFirst, describeDigest);
    } else {await list(history, (a, b) =>
        b.at.localeCompare(a.at), (rows) =>
        describeHistory(rows, Date.now()).join("\n"));}
    return 0;
  },
};
