import { resolve } from "node:path";
import type { Swap, Tool } from "../../lib/model/event.ts";
import { filesDroppedBy, patchedFiles } from "../../lib/shell/patch.ts";

/** The `apply_patch` tool, which hosts offer to OpenAI's models. */
export function patchTool(patch: string, input: unknown, cwd: string): Tool {
  const { deletes, replaces } = filesDroppedBy(patch);
  const whole = (paths: string[]): string[] => paths.map((path) => resolve(cwd, path));
  const swaps = patch.split(/^(?=\*\*\* (?:Add|Update|Delete) File:)/m).flatMap((section) => swapsIn(section, cwd));
  return {
    kind: "edit",
    paths: whole(patchedFiles(patch)),
    input,
    deletes: whole(deletes),
    replaces: whole(replaces),
    ...swaps.length > 0 && { swaps },
  };
}

/** One swap for each hunk of a file that is updated in place. None if a hunk has no old lines to find it by. */
function swapsIn(section: string, cwd: string): Swap[] {
  const name = /^\*\*\* Update File: *(.+)/.exec(section)?.[1]?.trim();
  if (name === undefined || /^\*\*\* Move to:/m.test(section)) return [];
  const hunks = section.replace(/^\*\*\* .*\n?/gm, "").split(/^@@.*\n/m).filter((hunk) => hunk.trim() !== "");
  const swaps = hunks.map((hunk): Swap => {
    const lines = hunk.replace(/\n+$/, "").split("\n");
    const without = (sign: string): string =>
      lines.filter((line) => !line.startsWith(sign)).map((line) => `${line.slice(1)}\n`).join("");
    return { path: resolve(cwd, name), old: without("+"), new: without("-") };
  });
  return swaps.some(({ old }) => old === "") ? [] : swaps;
}
