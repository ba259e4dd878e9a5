import * as v from "valibot";
import { displayPath } from "../base/within.ts";
import { currentTurn, type Session, turnAsItEnded } from "../model/session.ts";
import { stopStands } from "../model/turn.ts";
import { changesFromTurn } from "../store/files.ts";
import { allSessions } from "../store/sessions.ts";
import { shortIdsIn } from "../store/short_ids.ts";
import type { Store } from "../store/store.ts";
import { lastTurnBefore, turnsOf } from "../store/turns.ts";
import { standingUndos } from "../store/undos.ts";
import { ownNetChanges } from "../workspace/changes.ts";
import { sessionFor } from "./find_session.ts";
import { operation } from "./operation.ts";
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
  changed: Texts,
  /** Those of them that the user has taken back. */
  undone: Texts,
  commits: Commits,
});
export type HistoryRow = v.InferOutput<typeof HistoryRow>;

export const history = operation({
  name: "history",
  /** A length of time, since two machines' clocks may differ. */
  input: v.object({ session: v.optional(SessionName), withinMs: v.optional(v.number(), Infinity) }),
  output: v.array(HistoryRow),
  caller: "anyone",
  async run(context, { session: name, withinMs }) {
    const since = context.clock() - withinMs;
    const sessions: Session[] = [];
    for (const session of name ? [sessionFor(context, name)] : allSessions(context.store)) {
      if (session.updatedAt >= since) sessions.push(await withCurrentTests(context, session));
    }
    return historyOf(context.store, sessions, since);
  },
});

/** Every turn of these sessions that was going on at `since` or later, newest first. */
function historyOf(store: Store, sessions: Session[], since: number): HistoryRow[] {
  const ids = shortIdsIn(store);
  return sessions.flatMap((session) => {
    const { key, id, host, root } = session;
    const first = lastTurnBefore(store, key, since) ?? 0;
    const changes = Map.groupBy(changesFromTurn(store, key, first), ({ turn }) => turn);
    const undos = standingUndos(store, key);
    const latest = session.attention.undone ? turnAsItEnded(session) : currentTurn(session);
    return [...turnsOf(store, key, first), latest]
      .filter(({ turn }) =>
        (turn.number > 0 || turn.outcome) && (!stopStands(turn) || (turn.stoppedAt ?? turn.startedAt) >= since)
      )
      .map(({ turn, headline, tests, commits }) => ({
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
          changed: ownNetChanges(changes.get(turn.number) ?? []).map(({ path }) => displayPath(path, root)),
          undone: undonePaths(changes.get(turn.number) ?? [], undos).map((path) => displayPath(path, root)),
          commits: commits.map(({ id, subject }) => ({ id, subject })),
        },
      }));
  }).sort((a, b) => b.order - a.order || Date.parse(b.row.at) - Date.parse(a.row.at)).map(({ row }) => row);
}
