// The files that the guard itself rests on: handback's own, and the hosts' hook settings.
import { join, sep } from "node:path";
import { oneLine } from "../../base/printable.ts";
import { displayPath } from "../../base/within.ts";
import type { Context, Harm } from "./rule.ts";
import type { Target } from "./targets.ts";

export const ASK_THE_USER = "ask the user to do it";
export const SELF_GRANT: Harm = { loss: "the user's say: only they can allow an action", instead: ASK_THE_USER };
export const HOOKS_OFF: Harm = { loss: "every hook, handback's too", instead: ASK_THE_USER };

const OUR_ENTRY = /(?:handback|main\.ts)[^\n]*[ "]hook[ "]/;

/** `source` is a file that is put in the target's place. */
export function ownFilesHarm(
  { path, selects }: Target,
  removes: boolean,
  context: Context,
  source?: string,
): Harm | undefined {
  const { guardEnv } = context;
  const nameOf = (file: string): string => oneLine(displayPath(file, guardEnv.root), 160);
  if (guardEnv.zone(path) === "ours") {
    return { loss: `handback's own state or config (${nameOf(path)})`, instead: ASK_THE_USER };
  }
  for (const { files, switchesOff } of guardEnv.hosts) {
    for (const file of files.flatMap((end) => filesEndingIn(end, path, removes || selects !== undefined))) {
      if (selects && !selects({ path: file, kind: "changed", code: "", base: "" })) continue;
      if (guardEnv.zone(file) === "scratch") continue;
      if (OUR_ENTRY.test(guardEnv.read(file) ?? "")) {
        return { loss: `handback's hook entries in ${nameOf(file)}`, instead: ASK_THE_USER };
      }
      if (!removes && switchesOff.test(`${context.text}\n${source && guardEnv.read(source)}`)) return HOOKS_OFF;
    }
  }
  return undefined;
}

/** `path` if it ends so. With `orUnder`, also the file that would if `path` is one of its folders. */
function filesEndingIn(end: string, path: string, orUnder: boolean): string[] {
  const names = end.split("/");
  const lengths = orUnder ? names.map((_, at) => at + 1) : [names.length];
  return lengths.filter((length) => path.endsWith(sep + names.slice(0, length).join(sep)))
    .map((length) => join(path, ...names.slice(length)));
}
