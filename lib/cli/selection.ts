// Which of a session's changes a command is about.
import { isAbsolute, resolve } from "node:path";
import { oneLine } from "../base/printable.ts";
import { realPath } from "../base/project_root.ts";
import { isWithin } from "../base/within.ts";
import { rescan } from "../hook/rescan.ts";
import type { Session } from "../model/session.ts";
import { stopStands } from "../model/turn.ts";
import type { Change, Commit } from "../model/workspace.ts";
import { callsAfter } from "../store/calls.ts";
import { changesFromTurn, changesOfTurn, lastChangingTurn } from "../store/files.ts";
import { latestRuns } from "../store/runs.ts";
import type { Store } from "../store/store.ts";
import { turnsOf } from "../store/turns.ts";
import { ownNetChanges } from "../workspace/changes.ts";
import { UsageError } from "./command.ts";
import { pickTurn } from "./pick_turn.ts";

const MAX_RUNS = 10_000;

export interface Selection {
  /** Such as "turn 3". */
  what: string;
  changes: Change[];
  /** When the first of them could have been made. */
  since: number;
  commits: Commit[];
}

/** An agent that is working, or was interrupted with no word, has changes that no scan has seen yet. */
export async function withLatestChanges(store: Store, session: Session): Promise<Session> {
  const { key, turn, workspace } = session;
  const isBehind = !stopStands(turn) || turn.unjudged ||
    callsAfter(store, workspace.scannedThrough).some((call) => call.session === key);
  return isBehind ? await rescan(store, session) : session;
}

/** The turn that `--turn` names, else the last one that changed something. */
export function selectTurn(store: Store, session: Session, given: string | undefined): Selection & { turn: number } {
  const { turn, commits } = pickTurn(store, session, given ?? lastTurnWithChanges(store, session));
  const changes = changesOfTurn(store, session.key, turn.number);
  return { turn: turn.number, what: `turn ${turn.number}`, changes, since: turn.startedAt, commits };
}

export function selectAll(store: Store, { key, startedAt }: Session): Selection {
  return { what: "every turn", changes: changesFromTurn(store, key, 0), since: startedAt, commits: [] };
}

export function selectSinceLastPass(store: Store, session: Session): Selection {
  const run = latestRuns(store, session.key, MAX_RUNS).findLast(({ outcome }) => outcome === "passed");
  if (!run) throw new Error("No test run of this session has passed, so there is no green state to go back to.");
  const changes = changesFromTurn(store, session.key, run.turn)
    .filter(({ scan, path }) => scan > run.scan || (scan === run.scan && run.missed.includes(path)));
  const commits = [...turnsOf(store, session.key, run.turn), { commits: session.workspace.commits }]
    .flatMap((record) => record.commits).filter(({ scan = Infinity }) => scan > run.scan);
  return { what: `everything since the last pass (\`${oneLine(run.command, 60)}\`)`, changes, since: run.at, commits };
}

/** A path is taken from here, or else from the session's project. A folder stands for all under it. */
export function narrowed(selection: Selection, paths: string[], { root }: Session): Selection {
  if (paths.length === 0) return selection;
  const { changes, what } = selection;
  const chosen = paths.map((path) => {
    const places = isAbsolute(path)
      ? [resolve(path), realPath(path)]
      : [resolve(realPath("."), path), resolve(root, path)];
    const found = places.find((place) => changes.some((change) => isWithin(change.path, place)));
    if (found) return found;
    if (path.startsWith("--")) throw new UsageError(`Put ${oneLine(path)} before the \`--\`. All after it are paths.`);
    throw new UsageError(`Nothing at ${oneLine(path)} changed in ${what}. \`handback diff --stat\` lists what did.`);
  });
  return { ...selection, changes: changes.filter(({ path }) => chosen.some((place) => isWithin(path, place))) };
}

function lastTurnWithChanges(store: Store, { key }: Session): string | undefined {
  for (
    let turn = lastChangingTurn(store, key, Infinity);
    turn !== undefined;
    turn = lastChangingTurn(store, key, turn)
  ) {
    if (ownNetChanges(changesOfTurn(store, key, turn), true).length > 0) return String(turn);
  }
  return undefined;
}
