import { type Command, type ExitCode, jsonFlag, UsageError } from "../command.ts";
import { configuredMachines, reportMissing } from "../machines/list.ts";
import { printJson } from "../output.ts";
import { projectFlag, projectIn } from "../project_flag.ts";

export const command: Command = {
  maxOperands: 0,
  about: "Lists every agent, the neediest first.",
  flags: {
    watch: { help: "A live, full-screen view" },
    line: { help: "One line, for a status bar. Empty when no agent is running" },
    project: projectFlag,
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
    const project = projectIn(args);
    if (args.has("watch")) return (await import("../board/watch.ts")).watchBoard(await configuredMachines(), project);
    if (args.has("line")) return (await import("../status_bar.ts")).printStatusLine(project);
    const { rows, missing } = await (await import("../board/read.ts")).readWholeBoard(project);
    if (args.has("json")) printJson(rows);
    else (await import("../board/table.ts")).printBoard(rows, Date.now());
    reportMissing(missing);
    return 0;
  },
};
