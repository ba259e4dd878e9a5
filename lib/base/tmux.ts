import { onPath } from "./on_path.ts";
import type { Env } from "./paths.ts";
import { isAlive } from "./processes.ts";
import { runSync } from "./run_sync.ts";

/** A pane option in which the live board leaves its process id. */
export const BOARD_OPTION = "@handback-board";
const PANE_FORMAT = `#{pane_id}\n#{socket_path}\n#{pane_current_command}\n#{${BOARD_OPTION}}`;

export interface Pane {
  id: string;
  socket: string;
  /** The one in its foreground. */
  program: string;
  isBoard: boolean;
}

/** The pane that `target` names on that server, or with none, the current one. */
export function findPane(server: readonly string[], target: string | undefined, env: Env): Pane | undefined {
  const which = target === undefined ? [] : ["-t", target.replace(/;$/, "\\;")];
  return panesIn(runTmux([...server, "display-message", "-p", ...which, PANE_FORMAT], env))[0];
}

export function listPanes(server: readonly string[], env: Env): Pane[] {
  return panesIn(runTmux([...server, "list-panes", "-a", "-F", PANE_FORMAT], env));
}

function panesIn(output = ""): Pane[] {
  return Array.from(output.matchAll(/^(%\d+)\n(.*)\n(.*)\n(.*)/gm), ([, id, socket, program, board]) => ({
    id: id!,
    socket: socket!,
    program: program!,
    isBoard: Number(board) > 0 && isAlive({ pid: Number(board) }, false),
  }));
}

/** What a tmux command prints. Undefined when it fails, or tmux is missing. */
export function runTmux(args: readonly string[], env: Env): string | undefined {
  const [program] = onPath("tmux", env);
  return program && runSync(program, ["-u", ...args], { env, timeoutMs: 5000 }).output?.toString();
}

/** The arguments that choose the server with this socket. */
export function serverAt(socket: string | undefined): string[] {
  return socket ? ["-S", socket] : [];
}

/** The pane that a process with this environment runs in. */
export function paneIn(env: Env): { socket: string; pane: string } | undefined {
  const socket = env.TMUX?.replace(/(?:,-?\d+){2}$/, "") ?? "";
  return /^%\d+$/.test(env.TMUX_PANE ?? "") ? { socket, pane: env.TMUX_PANE! } : undefined;
}
