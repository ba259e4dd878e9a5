import { spawnSync } from "node:child_process";
import { oneLine } from "../../base/printable.ts";
import { runTmux } from "../../base/tmux.ts";
import { quoteWord } from "../../shell/quote.ts";
import type { BoardRow } from "../board/board_row.ts";
import { runOn } from "./ssh.ts";

/** Attaches to the agent's tmux over ssh: in a new window inside tmux, else in this terminal if it `isFree`. */
export async function jumpToMachine(
  { machine, session, pane, socket, state }: BoardRow,
  isFree: boolean,
): Promise<string> {
  const { stdout, stderr } = await runOn(machine!, { argv: ["jump", "--", session] });
  // The other machine's shell reads the socket's name, so only a plain one is passed.
  if (!pane || state === "ended" || !/^[\w/.@+-]*$/.test(socket ?? "")) {
    return oneLine(`On ${machine}: ${stdout.toString() || stderr}`, 1000);
  }
  const attach = ["ssh", "-t", "--", machine!, "tmux", ...socket ? ["-S", socket] : [], "attach", "-t", pane];
  if (process.env.TMUX && runTmux(["new-window", ...attach], process.env) !== undefined) return `Jumped to ${machine}.`;
  if (!isFree) return `To see it: ${attach.map(quoteWord).join(" ")}`;
  spawnSync(attach[0]!, attach.slice(1), { stdio: "inherit" });
  return `Back from ${machine}.`;
}
