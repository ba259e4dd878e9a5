import { spawnSync } from "node:child_process";
import { jump } from "../../app/jump.ts";
import { sshCommand } from "../../app/remote/route.ts";
import type { SessionName } from "../../app/schemas.ts";
import { oneLine } from "../../base/printable.ts";
import { runTmux } from "../../base/tmux.ts";
import { quoteWord } from "../../shell/quote.ts";
import { clientOf } from "../client.ts";

/** To another machine it attaches over ssh: in a new window inside tmux, else in this terminal if it `isFree`. */
export async function jumpOn(machine: string | null, session: SessionName, isFree: boolean): Promise<string> {
  const { message, tmux } = await clientOf(machine)(jump, { session });
  if (machine === null) return message;
  // The other machine's shell reads the socket's name, so only a plain one is passed.
  if (!tmux || !/^[\w/.@+-]*$/.test(tmux.socket) || !/^%\d+$/.test(tmux.pane)) {
    return oneLine(`On ${machine}: ${message}`, 1000);
  }
  const { socket, pane } = tmux;
  const command = ["tmux", ...socket ? ["-S", socket] : [], "attach", "-t", pane];
  // A window would close before its error could be read.
  const attach = sshCommand(machine, ["-t"], `${command.join(" ")} || { echo Press Enter to go back.; read key; }`);
  if (process.env.TMUX && runTmux(["new-window", ...attach], process.env) !== undefined) return `Jumped to ${machine}.`;
  if (!isFree) return `To see it: ${["ssh", "-t", "--", machine, ...command].map(quoteWord).join(" ")}`;
  spawnSync(attach[0]!, attach.slice(1), { stdio: "inherit" });
  return `Back from ${machine}.`;
}
