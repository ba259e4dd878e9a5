// Which of a session's changes an operation is about.
import { isAbsolute, resolve } from "node:path";
import { oneLine } from "../base/printable.ts";
import { realPath } from "../base/project_root.ts";
import { isWithin } from "../base/within.ts";
import { localFiles } from "../engine/local_files.ts";
import { rescan } from "../engine/rescan.ts";
import { currentTurn, type Session } from "../model/session.ts";
import { stopStands, type TurnRecord } from "../model/turn.ts";
import type { Change, Commit } from "../model/workspace.ts";
import { callsAfter } from "../store/calls.ts";
import { changesFromTurn, changesOfTurn, lastChangingTurn } from "../store/files.ts";
import { latestRuns } from "../store/runs.ts";
import type { Store } from "../store/store.ts";
import { turnsOf } from "../store/turns.ts";
import { standingUndos, type UndoRecord } from "../store/undos.ts";
import { groundOf, ownNetChanges } from "../workspace/changes.ts";
import type { Context } from "./app.ts";
import { AppError } from "./errors.ts";
import { turnFor } from "./find_turn.ts";
import { isAllUndone } from "./undone.ts";

const MAX_RUNS = 10_000;

export interface Selection {
  /** Such as "turn 3". */
  what: string;
  changes: Change[];
  /** When the first of them could have been made. */
  since: number;
  commits: Commit[];
  /** Set when it is one turn. */
  turn?: number;
  branches?: UndoRecord["branches"];
  /** Set when the user named paths: those of the changes that they stand for. */
  chosen?: Set<string>;
}

/** An agent that is working, or was interrupted with no word, has changes that no scan has seen yet. */
export async function withLatestChanges({ store, env, clock }: Context, session: Session): Promise<Session> {
  const { key, turn, workspace } = session;
  const isBehind = !stopStands(turn) || turn.unjudged ||
    callsAfter(store, workspace.scannedThrough).some((call) => call.session === key);
  return isBehind ? await rescan({ files: localFiles(env), clock }, store, session) : session;
}

/** The turn with that number, else the last one that changed something. */
export function selectTurn(
  store: Store,
  session: Session,
  turn?: number,
  nearest?: boolean,
): Selection & { turn: number } {
  const record = turnFor(store, session, turn ?? lastTurnWithChanges(store, session, Infinity), nearest);
  const { turn: { number, startedAt }, commits } = record;
  const changes = changesOfTurn(store, session.key, number);
  return {
    turn: number,
    what: `turn ${number}`,
    changes,
    since: startedAt,
    commits,
    branches: branchesOf([record], changes),
  };
}

/** The latest turn before that one whose changes have not been taken back. */
export function earlierStandingTurn(store: Store, session: Session, before: number): number | undefined {
  const undos = standingUndos(store, session.key);
  return lastTurnWithChanges(store, session, before, (changes) => !isAllUndone(changes, undos));
}

export function selectAll(store: Store, { key, startedAt }: Session): Selection {
  return { what: "every turn", changes: changesFromTurn(store, key, 0), since: startedAt, commits: [] };
}

export function selectSinceLastPass(store: Store, session: Session): Selection {
  const run = latestRuns(store, session.key, MAX_RUNS).findLast(({ outcome }) => outcome === "passed");
  if (!run) {
    throw new AppError(
      "not-found",
      "No test run of this session has passed, so there is no green state to go back to.",
    );
  }
  const changes = changesFromTurn(store, session.key, run.turn)
    .filter(({ scan, path }) => scan > run.scan || (scan === run.scan && run.missed.includes(path)));
  const records = [...turnsOf(store, session.key, run.turn), currentTurn(session)];
  const commits = records.flatMap((record) => record.commits).filter(({ scan = Infinity }) => scan > run.scan);
  const what = `everything since the last pass (\`${oneLine(run.command, 60)}\`)`;
  return { what, changes, since: run.at, commits, branches: branchesOf(records, changes) };
}

/** A path is taken from `cwd`, or else from the session's project. A folder stands for all under it. */
export function narrowed(selection: Selection, paths: string[], { root }: Session, cwd: string = root): Selection {
  if (paths.length === 0) return selection;
  const { changes, what } = selection;
  const chosen = paths.map((path) => {
    const places = isAbsolute(path)
      ? [resolve(path), realPath(path)]
      : [resolve(realPath(cwd), path), resolve(root, path)];
    const found = places.find((place) => changes.some((change) => isWithin(change.path, place)));
    if (found) return found;
    throw new AppError("no-such-change", `Nothing at ${oneLine(path)} changed in ${what}.`);
  });
  const changed = changes.map(({ path }) => path);
  return { ...selection, chosen: new Set(changed.filter((path) => chosen.some((place) => isWithin(path, place)))) };
}

/** Only of the work trees in which each turn made one of these changes. */
function branchesOf(records: TurnRecord[], changes: Change[]): Selection["branches"] {
  return records.flatMap(({ turn, branches = {} }) =>
    Object.entries(branches).filter(([tree]) =>
      changes.some((one) => one.turn === turn.number && one.tree === tree && groundOf(one))
    )
  );
}

function lastTurnWithChanges(
  store: Store,
  { key }: Session,
  before: number,
  counts: (changes: Change[]) => boolean = () => true,
): number | undefined {
  for (let turn = lastChangingTurn(store, key, before); turn !== undefined; turn = lastChangingTurn(store, key, turn)) {
    const changes = changesOfTurn(store, key, turn);
    const hasAny = ownNetChanges(changes, true).length > 0 || changes.some((one) => groundOf(one) === "unclear");
    if (hasAny && counts(changes)) return turn;
  }
  return undefined;
}
