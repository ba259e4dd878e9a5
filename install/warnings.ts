import { parseJsoncTree } from "../lib/base/jsonc.ts";
import { oneLine } from "../lib/base/printable.ts";
import { count, someOf } from "../lib/base/wording.ts";
import type { HostSettings, Target } from "../lib/model/host_settings.ts";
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
