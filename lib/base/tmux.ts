import { onPath } from "./on_path.ts";
import type { Env } from "./paths.ts";
import { runSync } from "./run_sync.ts";

/** A pane option in which the live board leaves its process id. */
export const BOARD_OPTION = "@handback-board";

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
