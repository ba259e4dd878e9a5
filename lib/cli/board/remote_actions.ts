// The same keys for an agent on another machine. Each is the command that the user could type.
import { oneLine, printable } from "../../base/printable.ts";
import { withStore } from "../../app/open_store.ts";
import { deliveryIn } from "../machines/answers.ts";
import { patchLines } from "../machines/forward.ts";
import { jumpToMachine } from "../machines/jump.ts";
import { type RemoteOutput, runOn } from "../machines/ssh.ts";
import { refuseInsideAgent } from "../only_for_users.ts";
import type { Actions } from "./actions.ts";
import type { BoardRow } from "./board_row.ts";
import { span } from "./lines.ts";

export function remoteActions(row: BoardRow, machine: string): Actions {
  const { session } = row;
  const run = (...argv: string[]): Promise<RemoteOutput> => runOn(machine, { argv });
  const asUser = (verb: string, ...rest: string[]): Promise<RemoteOutput> => {
    withStore((store) => refuseInsideAgent(store, verb));
    return run(verb, ...rest);
  };
  const said = ({ stdout, stderr }: RemoteOutput): string => printable(stdout.toString() || stderr).trimEnd();
  return {
    async load(_entry, { mode, turn: wanted = row.turn }) {
      const turn = Math.min(row.turn, Math.max(1, wanted));
      const which = [session, `--turn=${turn}`];
      const output = await run(
        ...mode === "undo" ? ["undo", "--dry-run"] : [mode === "diff" ? "diff" : "show"],
        ...which,
      );
      const isPatch = mode === "diff" && output.stdout.length > 0;
      const lines = isPatch ? patchLines(output.stdout) : said(output).split("\n").map((line) => span(line));
      const confirm = async (): Promise<string> =>
        oneLine(said(await asUser("undo", "--yes", ...which)).split("\n").at(-1)!, 500);
      return { page: { turn, lines }, confirm: mode === "undo" ? confirm : undefined };
    },
    answer: async ({ verb, item, text }) =>
      deliveryIn(machine, await asUser(verb, "--json", `--item=${item}`, "--", session, ...text ? [text] : [])),
    jump: () => jumpToMachine(row, false),
    dismiss: async () => void await run("inbox", `--dismiss=${session}`),
  };
}
