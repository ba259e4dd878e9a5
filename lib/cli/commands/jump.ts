import { loadAdapters } from "../../../adapters/hosts.ts";
import { jumpTo } from "../../features/attention/jump.ts";
import { readBoard, rowOf } from "../../features/attention/rows.ts";
import type { Command, ExitCode } from "../command.ts";
import { print } from "../output.ts";
import { sessionNamed } from "../pick_session.ts";
import { withStore } from "../../hook/read_store.ts";

export const command: Command = {
  operands: "[SESSION]",
  maxOperands: 1,
  about:
    "Goes to an agent's tmux pane; by default, the neediest agent's. Without tmux it says how to resume the agent.",
  flags: {},
  examples: [
    ["handback jump", "go to the agent that needs you most"],
    ["tmux bind-key j run-shell 'handback jump >/dev/null'", "do that with one key"],
  ],
  async run({ positionals: [prefix] }): Promise<ExitCode> {
    const adapters = await loadAdapters();
    const now = Date.now();
    const row = withStore((store) =>
      prefix
        ? rowOf(sessionNamed(store, prefix), adapters, process.env, now)
        : readBoard(store, adapters, process.env, now)[0]
    );
    print(row ? jumpTo(row, adapters, process.env).message : "No agent is running.");
    return row ? 0 : 1;
  },
};
