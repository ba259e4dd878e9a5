import { isatty } from "node:tty";
import { exactSession } from "../board/entries.ts";
import { readWholeBoard } from "../board/read.ts";
import type { Command, ExitCode } from "../command.ts";
import { jumpOn } from "../machines/jump.ts";
import { locate } from "../machines/locate.ts";
import { print } from "../output.ts";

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
  async run({ positionals: [name] }): Promise<ExitCode> {
    const [first] = name ? [] : (await readWholeBoard()).rows;
    const place = name ? await locate(name) : first && { machine: first.machine, session: exactSession(first) };
    if (!place) return (print("No agent is running."), 1);
    print(await jumpOn(place.machine, place.session, isatty(0) && isatty(1)));
    return 0;
  },
};
