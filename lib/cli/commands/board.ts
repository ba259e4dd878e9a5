import { loadAdapters } from "../../../adapters/hosts.ts";
import { detailOf } from "../../features/attention/detail.ts";
import { readBoard, type Row } from "../../features/attention/rows.ts";
import { statusLine } from "../../features/attention/status_line.ts";
import { branchOf } from "../../git/branch.ts";
import { type Command, type ExitCode, jsonFlag, UsageError } from "../command.ts";
import { print, printJson } from "../output.ts";
import { foldOldSpool, withStore } from "../../hook/read_store.ts";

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
    await foldOldSpool();
    const adapters = await loadAdapters();
    if (args.has("watch")) return await (await import("../board/watch.ts")).watchBoard(adapters);
    const now = Date.now();
    const rows = withStore((store) => readBoard(store, adapters, process.env, now, !args.has("line")));
    if (args.has("line")) print(statusLine(rows));
    else if (args.has("json")) printJson(rows.map(asJson));
    else (await import("../board/table.ts")).printBoard(rows, now);
    return 0;
  },
};

function asJson(row: Row): object {
  const { session, state, since, tests, headline, inbox } = row;
  const { id, host, root, attention: { task, unfinished, tmux } } = session;
  const stopped = state !== "working" && state !== "needs-input";
  return {
    session: id,
    host,
    cwd: root,
    branch: branchOf(root) ?? null,
    state,
    since: new Date(since).toISOString(),
    task,
    headline,
    tests,
    owed: inbox.length,
    unfinished: unfinished && stopped,
    pane: tmux?.pane ?? null,
    ...detailOf(row),
  };
}
