import { loadAdapters } from "../../../adapters/hosts.ts";
import { count } from "../../base/wording.ts";
import { statusLine } from "../../features/attention/status_line.ts";
import { readWholeBoard } from "../board/read.ts";
import { configuredMachines } from "../machines/list.ts";
import { type Command, type ExitCode, jsonFlag, UsageError } from "../command.ts";
import { print, printError, printJson } from "../output.ts";

export const command: Command = {
  maxOperands: 0,
  about: "Lists every agent, the neediest first.",
  flags: {
    watch: { help: "A live, full-screen view" },
    line: { help: "One line, for a status bar. Empty when no agent is running" },
    json: jsonFlag,
  },
  examples: [
    ["handback board", "see who needs you"],
    ["handback board --watch", "keep it open"],
    ["tmux set -g status-right '#(handback board --line)'", "put it in tmux's status bar"],
  ],
  async run(args): Promise<ExitCode> {
    const modes = ["watch", "line", "json"].filter(args.has);
    if (modes.length > 1) throw new UsageError(`Give only one of --${modes.join(" and --")}.`);
    if (args.has("watch")) {
      return (await import("../board/watch.ts")).watchBoard(await loadAdapters(), await configuredMachines());
    }
    const { rows, missing } = await readWholeBoard(!args.has("line"));
    if (args.has("line")) {
      print(
        [statusLine(rows), missing.length > 0 && `${count(missing.length, "machine")} silent`].filter(Boolean).join(
          " · ",
        ),
      );
      return 0;
    }
    if (args.has("json")) printJson(rows);
    else (await import("../board/table.ts")).printBoard(rows, Date.now());
    for (const sentence of missing) printError(`handback: ${sentence}`);
    return 0;
  },
};
