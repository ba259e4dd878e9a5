import * as v from "valibot";
import { displayPath } from "../base/within.ts";
import { currentTurn, type Session, turnAsItEnded } from "../model/session.ts";
import { stopStands, type TurnRecord } from "../model/turn.ts";
import { changesFromTurn } from "../store/files.ts";
import { allSessions } from "../store/sessions.ts";
import { shortIdsIn } from "../store/short_ids.ts";
import type { Store } from "../store/store.ts";
import { lastTurnBefore, turnsOf } from "../store/turns.ts";
import { standingUndos } from "../store/undos.ts";
import { ownNetChanges } from "../workspace/changes.ts";
import type { Context } from "./app.ts";
import { sessionFor } from "./find_session.ts";
import { operation } from "./operation.ts";
import { damageOf, Problem } from "./problems.ts";
import { IN_PROJECT, isInProject } from "./project.ts";
import { Commits, SessionName, Tests, Text, Texts, Time, WHOSE } from "./schemas.ts";
import { withCurrentTests } from "./test_state.ts";
import { undonePaths } from "./undone.ts";

const HistoryRow = v.object({
  ...WHOSE,
  turn: v.number(),
  /** When it began. */
  at: Time,
  /** No stop of it has stood. */
  open: v.boolean(),
  prompt: Text,
  headline: Text,
  tests: Tests,
  problems: v.array(Problem),
  changed: Texts,
  /** Those of them that the user has taken back. */
  undone: Texts,
  commits: Commits,
});
export type HistoryRow = v.InferOutput<typeof HistoryRow>;

/** `withinMs` is a length of time, since two machines' clocks may differ. */
export const Period = v.object({
  session: v.optional(SessionName),
  ...IN_PROJECT,
  withinMs: v.optional(v.number(), Infinity),
});

export const history = operation({
  name: "history",
  input: Period,
  output: v.array(HistoryRow),
  caller: "anyone",
  run: async (context, period) =>
    historyOf(
      context.store,
      await sessionsIn(context, period),
      context.clock() - period.withinMs,
      shortIdsIn(context.store),
    ),
});

/** Those that were active in the period, and those that `also` picks. */
export async function sessionsIn(
  context: Context,
  { session: name, project, withinMs }: v.InferOutput<typeof Period>,
  also: (session: Session) => boolean = () => false,
): Promise<Session[]> {
  const [since, isWanted, sessions] = [context.clock() - withinMs, isInProject(project), [] as Session[]];
  for (const session of name ? [sessionFor(context, name)] : allSessions(context.store)) {
    if ((session.updatedAt >= since || also(session)) && isWanted(session)) {
      sessions.push(await withCurrentTests(context, session));
    }
  }
  return sessions;
}

/** From the last one that began before `since`, oldest first. */
export function turnsSince(store: Store, session: Session, since: number): TurnRecord[] {
  const latest = session.attention.undone ? turnAsItEnded(session) : currentTurn(session);
  const first = since > session.startedAt ? lastTurnBefore(store, session.key, since) ?? 0 : 0;
  return [...turnsOf(store, session.key, first), latest];
}

/** Every turn of these sessions that was going on at `since` or later, newest first. */
export function historyOf(store: Store, sessions: Session[], since: number, ids: Map<string, string>): HistoryRow[] {
  return sessions.flatMap((session) => {
    const { key, id, host, root } = session;
    const records = turnsSince(store, session, since);
    const changes = Map.groupBy(changesFromTurn(store, key, records[0]!.turn.number), ({ turn }) => turn);
    const undos = changes.size > 0 ? standingUndos(store, key) : [];
    return records
      .filter(({ turn }) =>
        (turn.number > 0 || turn.outcome) && (!stopStands(turn) || (turn.stoppedAt ?? turn.startedAt) >= since)
      )
      .map((record) => {
        const { turn, headline, tests, commits } = record;
        return {
          order: turn.firstEvent,
          row: {
            session: id,
            shortId: ids.get(id)!,
            host,
            machine: null,
            cwd: root,
            turn: turn.number,
            at: new Date(turn.startedAt).toISOString(),
            open: !stopStands(turn),
            prompt: turn.prompt,
            headline,
            tests,
            problems: damageOf(record),
            changed: ownNetChanges(changes.get(turn.number) ?? []).map(({ path }) => displayPath(path, root)),
            undone: undonePaths(changes.get(turn.number) ?? [], undos).map((path) => displayPath(path, root)),
            commits: commits.map(({ id, subject }) => ({ id, subject })),
          },
        };
      });
  }).sort((a, b) => b.order - a.order || Date.parse(b.row.at) - Date.parse(a.row.at)).map(({ row }) => row);
}
