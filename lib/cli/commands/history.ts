import { oneLine } from "../../base/printable.ts";
import { withStoreAsync } from "../../app/open_store.ts";
import { allSessions } from "../../store/sessions.ts";
import { type Command, type ExitCode, jsonFlag, UsageError } from "../command.ts";
import { describeHistory, historyOf, type HistoryRow } from "../history.ts";
import { configuredMachines } from "../machines/list.ts";
import { type Elsewhere, locate } from "../machines/locate.ts";
import { print, printError, printJson } from "../output.ts";
import { page } from "../pager.ts";
import { ABOUT_SESSION, sessionNamed } from "../pick_session.ts";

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
    const [name] = args.positionals;
    const since = args.has("since") ? Date.now() - lengthOf(args.value("since")!) : -Infinity;
    const elsewhere = await locate(name);
    const here = elsewhere
      ? []
      : await withStoreAsync((store) =>
        Promise.resolve(historyOf(store, name ? [sessionNamed(store, name)] : allSessions(store), since))
      );
    const others = name && !elsewhere ? [] : await onOtherMachines(elsewhere, args.value("since"));
    const rows = others.length === 0 ? here : [...here, ...others].sort((a, b) => Date.parse(b.at) - Date.parse(a.at));
    if (args.has("json")) printJson(rows);
    else if (rows.length === 0) print(args.has("since") ? "No turn in that time." : "No turn has been recorded yet.");
    else await page(describeHistory(rows, Date.now()).join("\n"));
    return 0;
  },
};

async function onOtherMachines(only: Elsewhere | undefined, since: string | undefined): Promise<HistoryRow[]> {
  const machines = await configuredMachines();
  if (machines.length === 0) return [];
  const [{ askAll, LIST_MS }, { historyOn }] = await Promise.all([
    import("../machines/ssh.ts"),
    import("../machines/answers.ts"),
  ]);
  const flags = since ? [`--since=${since}`] : [];
  if (only) return historyOn(only.machine, [...flags, "--", only.name]);
  const { found, missing } = await askAll(machines, (machine) => historyOn(machine, flags, LIST_MS));
  for (const sentence of missing) printError(`handback: ${sentence}`);
  return found;
}

function lengthOf(text: string): number {
  if (!/^(?:\d+(?:\.\d+)?[smhdw])+$/.test(text)) {
    throw new UsageError(`--since needs a length of time such as 45m, 2h, 1h30m or 3d, not "${oneLine(text, 40)}".`);
  }
  return [...text.matchAll(/([\d.]+)(\w)/g)].reduce((sum, [, amount, unit]) => sum + Number(amount) * UNITS[unit!]!, 0);
}
