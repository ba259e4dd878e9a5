// tmux drops a program's OSC 9 unless `allow-passthrough` is on, so its clients are told directly.
import { closeSync, constants, openSync, writeSync } from "node:fs";
import type { Env } from "../../base/paths.ts";
import { runTmux, serverAt } from "../../base/tmux.ts";
import type { Place } from "../../model/attention.ts";

const SHOWN_MS = 4000;
/** Someone who pressed a key this lately is still looking. */
const LOOKING_MS = 5000;
const FORMAT = "#{client_tty} #{pane_id} #{client_activity} #{client_flags}";

type Pane = NonNullable<Place["tmux"]>;

/** A terminal that is attached to a tmux server. */
export interface Client {
  tty: string;
  /** The one that it shows. */
  pane: string;
  /** To the second. */
  typedAt: number;
  focused: boolean;
}

export function clientsOf({ socket }: Pane, env: Env): Client[] {
  return (runTmux([...serverAt(socket), "list-clients", "-F", FORMAT], env) ?? "").split("\n").flatMap((line) => {
    const [tty = "", pane = "", activity, flags = ""] = line.split(" ");
    const isTerminal = tty.startsWith("/dev/") && !flags.includes("control-mode");
    return isTerminal ? [{ tty, pane, typedAt: Number(activity) * 1000, focused: flags.includes("focused") }] : [];
  });
}

/** The keys of the prompt itself do not count: people send one and turn away. */
export function isAnswering(clients: Client[], { pane }: Pane, promptedAt: number, now: number): boolean {
  return clients.some((client) =>
    client.pane === pane && client.focused && client.typedAt > promptedAt && now - client.typedAt < LOOKING_MS
  );
}

/** Shows `text` in each client's status line, and rings the pane's bell, which marks its window. True if tmux took it. */
export function showInTmux({ socket, pane }: Pane, clients: Client[], text: string, env: Env): boolean {
  // A message is a format, and then a pattern for the time. The space keeps a final `;` from ending the command.
  // tmux 3.2 takes `#[` for a style even when it is escaped.
  const literal = `${text.replaceAll("#[", "# [").replace(/[#%]/g, "$&$&")} `;
  const tmux = (...args: string[]): string | undefined => runTmux([...serverAt(socket), ...args], env);
  const show = (...client: string[]): boolean =>
    tmux("display-message", ...client, "-d", String(SHOWN_MS), literal) !== undefined;
  // tmux 3.2 refuses to be told a client, and takes the latest.
  const isShown = clients.filter(({ tty }) => show("-c", tty)).length > 0 || (clients.length > 0 && show());
  const paneTty = tmux("display-message", "-p", "-t", pane, "#{pane_tty}")?.trim();
  if (paneTty) writeToTerminal(paneTty, "\u0007");
  return isShown;
}

/** A terminal that is gone, full or someone else's gets nothing. */
export function writeToTerminal(tty: string, text: string): boolean {
  let fd: number | undefined;
  try {
    fd = openSync(tty, constants.O_WRONLY | constants.O_NOCTTY | constants.O_NONBLOCK);
    return writeSync(fd, text) > 0;
  } catch {
    return false;
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}
