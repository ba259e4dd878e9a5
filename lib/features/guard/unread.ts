import { oneLine } from "../../base/printable.ts";
import { displayPath } from "../../base/within.ts";
import type { Script } from "../../shell/model.ts";
import type { GuardEnv } from "./guard_env.ts";
import type { GuardFinding } from "./rule.ts";

const DESTRUCTIVE_WORD =
  /(?<![\w.-])(?:rm|rmdir|rd|del|unlink|shred|rimraf|rmtree|rmSync|remove-item|mkfs|dd|destroy|prune|purge|flushall|dropdb|truncate|uninstall|(?:drop|delete)\s+(?:table|database|schema|from|namespace|ns)|git\s+(?:clean|restore|checkout|stash\s+(?:drop|clear)))(?![\w-])|--hard\b|--force\b|-delete\b/i;

/** For a command that was not read to its end, the words are all that there is to go by. */
export function unreadHarm(text: string, problem: string): Omit<GuardFinding, "rule"> | undefined {
  const found = DESTRUCTIVE_WORD.exec(text);
  if (!found) return undefined;
  return {
    part: oneLine(text.slice(found.index, found.index + 80).split("\n")[0]!),
    loss: `unknown: the command could not be read in full, because ${problem}`,
    instead: "split it into short, plain commands, and write large files with the edit tool",
  };
}

/** The same for a script that the call `via` runs. With no `text`, not even its words are known. */
export function unreadScriptHarm(
  { text, file }: Script,
  problem: string,
  via: string,
  guardEnv: GuardEnv,
): Omit<GuardFinding, "rule"> | undefined {
  const found = text === undefined ? undefined : unreadHarm(text.replace(/^[ \t]*#.*/gm, ""), problem);
  if ((text !== undefined && !found) || (file && isCommitted(guardEnv.real(file), guardEnv))) return undefined;
  return {
    part: found ? `${found.part} (run by ${via})` : via,
    loss: `unknown: the script could not be read in full, because ${problem}`,
    instead: "run the steps that you need one by one",
  };
}

/** People run such a script as it is, so our failure to read it says nothing against it. */
function isCommitted(file: string, guardEnv: GuardEnv): boolean {
  const top = guardEnv.gitTopLevel(file);
  const name = top && displayPath(file, top);
  return !!top && !name!.startsWith(".git/") && guardEnv.status(top, top, [`:(literal)${name}`])?.length === 0;
}
