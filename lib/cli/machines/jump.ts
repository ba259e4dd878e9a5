import { spawnSync } from "node:child_process";
import { jump } from "../../app/jump.ts";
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
  if (!tmux || !/^[\w/.@+-]*$/.test(tmux.socket)) return oneLine(`On ${machine}: ${message}`, 1000);
  const { socket, pane } = tmux;
  const attach = ["ssh", "-t", "--", machine, "tmux", ...socket ? ["-S", socket] : [], "attach", "-t", pane];
  if (process.env.TMUX && runTmux(["new-window", ...attach], process.env) !== undefined) return `Jumped to ${machine}.`;
  if (!isFree) return `To see it: ${attach.map(quoteWord).join(" ")}`;
  spawnSync(attach[0]!, attach.slice(1), { stdio: "inherit" });
  return `Back from ${machine}.`;
}
