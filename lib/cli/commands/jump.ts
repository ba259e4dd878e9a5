import { isatty } from "node:tty";
import { loadAdapters } from "../../../adapters/hosts.ts";
import { oneLine } from "../../base/printable.ts";
import { jumpTo } from "../../features/attention/jump.ts";
import { rowOf } from "../../features/attention/rows.ts";
import type { BoardRow } from "../board/board_row.ts";
import { readWholeBoard } from "../board/read.ts";
import { type Command, type ExitCode, UsageError } from "../command.ts";
import { type Elsewhere, locate } from "../machines/locate.ts";
import { print } from "../output.ts";
import { chooseAmong, sessionNamed } from "../pick_session.ts";
import { withStore } from "../../app/open_store.ts";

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
    const elsewhere = await locate(prefix);
    const listed = elsewhere ? await rowAt(elsewhere) : prefix ? undefined : (await readWholeBoard()).rows[0];
    const name = prefix ?? listed?.session;
    if (name === undefined) return (print("No agent is running."), 1);
    const adapters = await loadAdapters();
    print(
      listed?.machine
        ? await (await import("../machines/jump.ts")).jumpToMachine(listed, isatty(0) && isatty(1))
        : jumpTo(
          withStore((store) => rowOf(sessionNamed(store, name), adapters, process.env, Date.now())),
          adapters,
          process.env,
        ).message,
    );
    return 0;
  },
};

async function rowAt({ machine, name }: Elsewhere): Promise<BoardRow> {
  const { boardOn, candidatesOn } = await import("../machines/answers.ts");
  const [rows, candidates] = await Promise.all([boardOn(machine), candidatesOn(machine, name)]);
  const id = chooseAmong(name, candidates)?.id;
  const row = rows.find(({ session }) => session === id);
  if (!row) throw new UsageError(`No agent on ${machine}'s board has the name "${oneLine(name)}".`);
  return row;
}
