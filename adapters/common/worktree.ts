import type { Tool } from "../../lib/model/event.ts";
import { quoteWord } from "../../lib/shell/quote.ts";

/** A host's own tool that removes a worktree, as the commands that do the same. Only `force` lets it discard work. */
export function worktreeRemoval(top: string, force: boolean, branch?: string): Tool {
  const commands = [
    `git worktree remove ${force ? "--force " : ""}${quoteWord(top)}`,
    ...force && branch ? [`git branch -D ${quoteWord(branch)}`] : [],
  ];
  return { kind: "other", acts: false, paths: [], command: commands.join("; ") };
}
