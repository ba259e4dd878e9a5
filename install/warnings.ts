import { parseJsoncTree } from "../lib/base/jsonc.ts";
import type { Env } from "../lib/base/paths.ts";
import { oneLine } from "../lib/base/printable.ts";
import { projectRoot } from "../lib/base/project_root.ts";
import { count, someOf } from "../lib/base/wording.ts";
import { runGit } from "../lib/git/run_git.ts";
import type { HostSettings, Target } from "../lib/model/host_settings.ts";
import { quoteWord } from "../lib/shell/quote.ts";
import { isOlder } from "./host_version.ts";
import { movedHooks } from "./merge.ts";

/** What `text` holds that we keep, but that makes the host ignore the whole file. */
export function unreadableWarning(text: string, { title, reads, ownFile }: HostSettings): string | undefined {
  if (ownFile) return undefined;
  const found = [
    !reads.bom && text.startsWith("\ufeff") && "byte order mark (BOM)",
    !reads.comments && parseJsoncTree(text, { comments: false, trailingCommas: true }).error && "comments",
    !reads.trailingCommas && parseJsoncTree(text, { comments: true, trailingCommas: false }).error && "trailing commas",
  ].filter(Boolean);
  if (found.length === 0) return undefined;
  return `${title} cannot read this file, and runs none of its hooks, until you remove its ${found.join(" and ")}.`;
}

export function versionWarning({ title, oldest }: HostSettings, version: string | undefined): string | undefined {
  return isOlder(version, oldest)
    ? `${title} ${version} is older than ${oldest}, the oldest that handback works with.`
    : undefined;
}

export function movedWarning({ host, text, isOurs }: Target, after: string | undefined): string | undefined {
  const moved = host.afterMove ? movedHooks(text ?? "", after ?? "", host, isOurs) : [];
  if (moved.length === 0) return undefined;
  const names = someOf(moved.map(({ event, command }) => oneLine(`${event}: ${command}`, 60)));
  return `this moves ${count(moved.length, "other hook")} (${names}). ${host.afterMove}`;
}

export function ignoredWarning(path: string, env: Env): string | undefined {
  const ignored = runGit(projectRoot("."), ["check-ignore", "--", path], env);
  return ignored &&
    `git ignores this file, so your team will not get it. To commit it, run: git add -f ${quoteWord(path)}`;
}
