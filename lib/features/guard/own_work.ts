import { lstatSync } from "node:fs";
import { basename } from "node:path";
import { ownsChange } from "../../workspace/attribute.ts";
import { changeTime } from "../../workspace/content.ts";
import { isScratchName } from "../../workspace/scratch.ts";
import type { Surroundings } from "../../hook/part.ts";
import type { Session } from "../../session/session.ts";
import { callsSince } from "../../store/calls.ts";
import { loadEvidence } from "../../store/evidence.ts";
import { once } from "../../base/memo.ts";
import { displayPath, isWithin } from "../../base/within.ts";
import type { GuardEnv } from "./guard_env.ts";

/**
 * Tells the files that were clean or absent when the user last spoke, and that the session has changed since. What it
 * made earlier has been handed over, except for scratch files that nobody has touched.
 */
export function ownWork({ store, key }: Surroundings, { turn }: Session): GuardEnv["isOwnWork"] {
  const evidence = once(() => loadEvidence(store, key));
  const calls = once(() => callsSince(store, turn.startedAt));
  const uncommitted = once(() =>
    Object.entries(evidence().trees).map(([tree, { files }]) => ({ tree, names: new Set(files.map(([name]) => name)) }))
  );
  return (path, base) => {
    const at = changeTime(path);
    const known = evidence().files[path];
    if (known?.origin === "" && known.changedAt === at && isScratchName(displayPath(path, known.tree))) return true;
    if (at < turn.startedAt || !ownsChange({ path, at }, calls(), key)) return false;
    if (known) return known.atPrompt === base;
    if (uncommitted().some(({ tree, names }) => isWithin(path, tree) && names.has(displayPath(path, tree)))) {
      return false;
    }
    if (base !== "") return evidence().lookedAt !== undefined;
    // No look lists an ignored file, so only its birth tells; and an editor that saves by renaming resets that.
    return !basename(path).startsWith(".env") && lstatSync(path).birthtimeMs >= turn.startedAt;
  };
}
