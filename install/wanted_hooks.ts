import type { Entry, HostSettings } from "../lib/model/host_settings.ts";

export const WAIT_FLAG = " --wait";

export interface WantedHook {
  event: string;
  entry: Entry;
}

/** Every hook that `install` writes for a host. `command` ends in the host's name. */
export function wantedHooks(host: HostSettings, command: string): WantedHook[] {
  const waiting = host.waitingEntry ? [host.waitingEntry(command + WAIT_FLAG)] : [];
  return [...Object.entries(host.entries(command)), ...waiting].map(([event, entry]) => ({ event, entry }));
}

export function waits({ command }: Pick<Entry, "command">): boolean {
  return command.endsWith(WAIT_FLAG);
}
