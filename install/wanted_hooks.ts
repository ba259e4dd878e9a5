import type { Entry, FoundHook, HostSettings, WantedHook } from "../lib/model/host_settings.ts";
import { isOlder } from "./host_version.ts";

export const WAIT_FLAG = "--wait";

/**
 * Every hook that `install` writes for that version of a host. Where it is unknown, the oldest supported one is
 * assumed, and the events that are `installed` stay. `commandWith` gives the line with more arguments.
 */
export function wantedHooks(
  host: HostSettings,
  commandWith: (...flags: string[]) => string,
  version?: string,
  installed: readonly FoundHook[] = [],
): WantedHook[] {
  const waiting = host.waitingEntry ? [host.waitingEntry(commandWith(WAIT_FLAG))] : [];
  const isKnown = (event: string): boolean =>
    !isOlder(version ?? host.oldest, host.eventsSince?.[event]) ||
    (version === undefined && installed.some((hook) => hook.event === event));
  return [...Object.entries(host.entries(commandWith())), ...waiting]
    .flatMap(([event, entry]) => isKnown(event) ? { event, entry } : []);
}

export function waits({ command }: Pick<Entry, "command">): boolean {
  return command.split(/[ ;]/).includes(WAIT_FLAG);
}
