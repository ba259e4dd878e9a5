import { glance } from "../../app/glance.ts";
import { count } from "../../base/wording.ts";
import { byNeed } from "../../features/attention/rows.ts";
import { statusLine } from "../../features/attention/status_line.ts";
import { here } from "../client.ts";
import { type Command, type ExitCode, jsonFlag, UsageError } from "../command.ts";
import { askOthers, configuredMachines, reportMissing } from "../machines/list.ts";
import { print, printJson } from "../output.ts";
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
    if (args.has("line")) {
      const [own, { rows, missing }] = [await here(glance, { project }), await askOthers(glance, { project })];
      const silent = missing.length > 0 && `${count(missing.length, "machine")} silent`;
      print([statusLine([...own, ...rows].sort(byNeed)), silent].filter(Boolean).join(" · "));
      return 0;
    }
    const { rows, missing } = await (await import("../board/read.ts")).readWholeBoard(project);
    if (args.has("json")) printJson(rows);
    else (await import("../board/table.ts")).printBoard(rows, Date.now());
    reportMissing(missing);
    return 0;
  },
};
