// The turns that a verdict looks at, and which of their faults are still in the files.
import { displayPath } from "../../base/within.ts";
import { weakenings } from "../../features/proof/weakened.ts";
import { type Content, hasBytes, sameContent } from "../../model/content.ts";
import { currentTurn, type Session } from "../../model/session.ts";
import type { TurnRecord } from "../../model/turn.ts";
import type { Change } from "../../model/workspace.ts";
import { changesFromTurn } from "../../store/files.ts";
import { turnsOf } from "../../store/turns.ts";
import { type NetChange, ownNetChanges } from "../../workspace/changes.ts";
import { fileReader } from "../../workspace/read_file.ts";
import { savedBytes } from "../../workspace/saved_bytes.ts";
import type { Context } from "../app.ts";
import { type Problem, weakenedProblem } from "../problems.ts";
import type { Checkout } from "./checkout.ts";

export interface Work extends TurnRecord {
  session: Session;
  /** All that its scans found, whoever did it. */
  changes: Change[];
  own: NetChange[];
}

/** Every turn of these sessions, oldest first. */
export function workOf({ store }: Context, sessions: readonly Session[]): Work[] {
  return sessions.flatMap((session) => {
    const byTurn = Map.groupBy(changesFromTurn(store, session.key, 0), ({ turn }) => turn);
    return [...turnsOf(store, session.key, 0), currentTurn(session)]
      .filter(({ turn }) => turn.number > 0 || turn.outcome || byTurn.has(0))
      .map((record) => {
        const changes = byTurn.get(record.turn.number) ?? [];
        return { ...record, session, changes, own: ownNetChanges(changes) };
      });
  }).sort((a, b) => a.turn.firstEvent - b.turn.firstEvent || a.turn.startedAt - b.turn.startedAt);
}

/** The ways in which a turn weakened the tests that the checkout still has, in the files that `counts` picks. */
export function standingWeakenings(
  { dir, env }: Context,
  { root, holds, contentOf }: Checkout,
  { weakened, changes, session }: Work,
  counts: (name: string) => boolean,
): Problem[] {
  const own = weakened.length > 0 ? ownNetChanges(changes, true) : [];
  return weakened.filter((text) => {
    const change = own.findLast(({ path }) => text.startsWith(`${displayPath(path, session.root)} `));
    if (!change) return false;
    // No commit holds an ignored file, so it counts for as long as it is on the disk.
    if (change.ignored) {
      return hasBytes(change.after) &&
        sameContent(fileReader(change.after.id.length)(change.path).content, change.after);
    }
    const name = displayPath(change.path, change.tree);
    if (!counts(name) || holds(name, change.before)) return false;
    if (holds(name, change.after)) return true;
    const now = { ...change, tree: root, path: `${root}/${name}`, after: contentOf(name) };
    const onDisk = new Map(hasBytes(now.after) ? [[now.after.id, now.path]] : []);
    const bytesOf = savedBytes(dir, [change, now], env, onDisk);
    const textOf = (file: NetChange, content: Content): string | undefined => {
      const bytes = bytesOf(file, content);
      return Buffer.isBuffer(bytes) ? bytes.toString() : undefined;
    };
    const [before, after, present] = [
      textOf(change, change.before),
      textOf(change, change.after),
      textOf(now, now.after),
    ];
    if (before === undefined || present === undefined) return true;
    // What the texts alone never showed cannot be seen to be mended.
    return weakenings(name, before, present).length > 0 ||
      (after !== undefined && weakenings(name, before, after).length === 0);
  }).map(weakenedProblem);
}
