// The other agents that work in a tree, and which of its uncommitted files are theirs.
import { memo, once } from "../base/memo.ts";
import { oneLine } from "../base/printable.ts";
import { isWithin } from "../base/within.ts";
import { contentInGit } from "../git/status.ts";
import { sameContent } from "../model/content.ts";
import type { Session } from "../model/session.ts";
import { callsAfter } from "../store/calls.ts";
import { loadOwnFiles } from "../store/files.ts";
import { listedSessions } from "../store/sessions.ts";
import type { Store } from "../store/store.ts";
import { uncommittedEditsOf } from "../store/uncommitted_edits.ts";
import { momentsOf } from "./moments.ts";

export interface Peer {
  /** For a message. */
  name: string;
  /** Of a file that differs from `base`, its object in HEAD. */
  holds(path: string, base: string): boolean;
}

export function peersIn(
  store: Store,
  { key }: Session,
  isLive: (other: Session) => boolean,
  now: number,
): (tree: string) => Peer[] {
  const others = once(() => listedSessions(store, now).filter((other) => other.key !== key));
  return memo((tree: string) =>
    others().flatMap((other) => {
      const edits = new Set(uncommittedEditsOf(store, other.key).filter((path) => isWithin(path, tree)));
      const isHere = edits.size > 0 || other.root === tree || other.workspace.trees[tree] !== undefined;
      return isHere && isLive(other) ? [peerOf(store, other, edits)] : [];
    })
  );
}

function peerOf(store: Store, { key, host, id, attention, workspace }: Session, edits: Set<string>): Peer {
  const files = once(() => loadOwnFiles(store, key));
  const calls = once(() => callsAfter(store, workspace.scannedThrough));
  return {
    name: `${host} ${oneLine(id, 200).slice(0, 13)}, on "${oneLine(attention.task, 60)}"`,
    holds(path, base) {
      // What it has written since its last scan is known only by its calls.
      const moments = momentsOf({ path, since: workspace.scannedAt ?? 0, wasAbsent: false }, {
        self: key,
        calls: calls(),
      });
      if (moments.some(({ by }) => by.owner === "own")) return true;
      const authored = files().get(path)?.authored;
      // Someone may have committed its work since, and changed the file again.
      return edits.has(path) && !(authored && sameContent(authored, contentInGit(base)));
    },
  };
}
