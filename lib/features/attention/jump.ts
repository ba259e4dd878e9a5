import { quoteWord } from "../../shell/quote.ts";
import type { Env } from "../../base/paths.ts";
import { runTmux, serverAt } from "../../base/tmux.ts";
import { oneLine } from "../../base/printable.ts";
import type { Adapters, Row } from "./rows.ts";

export interface Jump {
  /** The agent's pane is now the current one. */
  moved: boolean;
  /** Safe to print. */
  message: string;
}

/** Makes the agent's tmux pane the current one, across windows and sessions. Otherwise says where the agent is. */
export function jumpTo({ session, state, tree }: Row, adapters: Adapters, env: Env): Jump {
  const { tmux: place, process } = session.attention;
  const name = oneLine(`${session.host} in ${tree}`);
  const socket = serverAt(place?.socket);
  const tmux = (...args: string[]): boolean => runTmux([...socket, ...args], env) !== undefined;

  if (
    place && state !== "ended" &&
    tmux("select-window", "-t", place.pane, ";", "select-pane", "-t", place.pane)
  ) {
    const insideIt = env.TMUX !== undefined && env.TMUX.startsWith(`${place.socket},`);
    if (insideIt && tmux("switch-client", "-t", place.pane)) return { moved: true, message: `Jumped to ${name}.` };
    const attach = ["tmux", ...socket, "attach", "-t", place.pane].map(quoteWord).join(" ");
    return {
      moved: true,
      message: `${name} is the current pane of its tmux session. To see it: ${oneLine(attach, 500)}`,
    };
  }
  const resume = adapters(session.host)?.resumeCommand(session.id).map(quoteWord).join(" ");
  const where = state === "ended"
    ? "has ended"
    : `is in no tmux pane${process ? `; it was process ${process.pid}` : ""}`;
  const how = resume ? ` To resume it: ${oneLine(`cd ${quoteWord(session.root)} && ${resume}`, 1000)}` : "";
  return { moved: false, message: `${name} ${where}.${how}` };
}
