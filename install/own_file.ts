// A file that is wholly ours, for a host that has no command hooks.
import type { FoundHook, HostSettings } from "../lib/model/host_settings.ts";

const MARK = "Written by `handback install`, which also replaces it. It runs: ";

export function ownFileText(host: HostSettings, words: readonly string[], command: string): string {
  // A line break in a path would end the comment.
  return host.ownFile!(words, MARK + command.replace(/[\n\r\u2028\u2029]/g, "?"));
}

/** The file stands for one hook. Throws when it is someone else's. */
export function hooksInOwnFile(text: string | undefined): FoundHook[] {
  if (text === undefined) return [];
  const command = text.split(/\r?\n/, 1)[0]!.split(MARK)[1];
  if (command === undefined) throw new Error("handback did not write it. Give it another name");
  return [{ event: "plugin", path: [], command, fields: {}, narrowed: false }];
}
