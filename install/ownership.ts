import { isAbsolute } from "node:path";
import { realPath } from "../lib/base/project_root.ts";
import type { IsOurs } from "../lib/model/host_settings.ts";
import { wordsOf } from "./command_line.ts";
import { isTeamCommand } from "./team_command.ts";
import { WAIT_FLAG } from "./wanted_hooks.ts";

/**
 * A command is ours when we wrote it (`written`), or when it is nothing but `<program> hook <host>` and the program
 * is named handback or is the one that `launcher` starts. A wrapper or a longer line is the user's.
 */
export function ownership(
  host: string,
  launcher: readonly string[],
  written: readonly string[],
  ending?: string,
): IsOurs {
  return (whole) => {
    const command = whole.replace(` ${WAIT_FLAG}`, "");
    if (written.includes(command) || isTeamCommand(command, host)) return true;
    const words = wordsOf(command, ending) ?? [];
    const [verb, target] = words.splice(-2);
    if (verb !== "hook" || target !== host) return false;
    if (words.length === 1 && /(^|[\\/])handback(\.exe)?$/i.test(words[0]!)) return true;
    return words.length === launcher.length && words.every((word, at) => isSame(word, launcher[at]!));
  };
}

function isSame(word: string, other: string): boolean {
  return word === other || (isAbsolute(word) && isAbsolute(other) && realPath(word) === realPath(other));
}
