// Hooks can be in their file and still never load. The host's own transcripts show that.
import { join } from "node:path";
import { filesAt, logsIn } from "../../adapters/common/past_files.ts";
import { hosts } from "../../adapters/hosts.ts";
import { statOf } from "../../lib/base/disk.ts";
import { isWithin } from "../../lib/base/within.ts";
import type { Site } from "../../lib/model/host_health.ts";
import type { PastLog } from "../../lib/model/past.ts";

const MAX_FILES = 20;
/** Our own record of an older session may have been pruned. */
const MAX_AGE_MS = 14 * 86_400_000;

/** When the first prompt was typed in each of the latest sessions that began after the install. */
export async function sessionsSinceInstall(
  name: string,
  { env, root, registrations }: Site,
  now: number,
): Promise<number[]> {
  const [first] = registrations;
  const reader = (await hosts[name]!.past?.())?.past;
  if (!first || !reader) return [];
  const { backups, file } = first.target;
  const since = Math.max((statOf(join(backups, "receipt.json")) ?? statOf(file))?.mtimeMs ?? now, now - MAX_AGE_MS);
  const latest = reader.places(env).flatMap((place) => [...filesAt(place)]).filter(({ changedAt }) => changedAt > since)
    .sort((a, b) => b.changedAt - a.changedAt).slice(0, MAX_FILES);
  const startOf = ({ steps, isSubagent, updatedAt = now }: PastLog): number | [] => {
    const prompt = isSubagent || updatedAt < since
      ? undefined
      : Iterator.from(steps()).find(({ kind }) => kind === "prompt");
    return prompt && prompt.at > since && (first.scope === "user" || isWithin(prompt.cwd ?? "", root)) ? prompt.at : [];
  };
  return latest.flatMap(({ file }) => {
    try {
      return logsIn(file, new Map([[name, reader]])).logs.flatMap(startOf);
    } catch {
      // `audit` names the files that cannot be read.
      return [];
    }
  });
}
