import type { Session } from "../../model/session.ts";
import { stopStands, type TurnRecord } from "../../model/turn.ts";
import type { Store } from "../../store/store.ts";
import { damageOf, lastFailure, type Problem, testsProblem } from "../problems.ts";

/** These are told, and fail no verdict: a deletion may have been asked for, and a turn can go on after an error. */
const ONLY_TOLD: readonly string[] = ["turn.loss", "turn.error"];

/** Background work can wake an agent after a stop that stood. */
export function hasEnded({ turn: latest, attention: { phase } }: Session, { turn }: TurnRecord): boolean {
  return turn.number < latest.number || (stopStands(turn) && (phase === "done" || phase === "ended"));
}

/** All that speaks against a turn, apart from the state of its tests. */
export function faultsOf(session: Session, record: TurnRecord): Problem[] {
  const { phase, headline } = session.attention;
  const why = phase === "failed" ? headline : "It is still going on, or was interrupted.";
  return [
    ...hasEnded(session, record)
      ? []
      : [{ rule: "turn.open", message: `The turn has not ended with an answer. ${why}` }],
    ...damageOf(record).filter(({ rule }) => !ONLY_TOLD.includes(rule)),
  ];
}

export function problemsOfTurn(store: Store, session: Session, record: TurnRecord): Problem[] {
  const failure = lastFailure(store, session.key, record.turn.number);
  return [...faultsOf(session, record), ...testsProblem(record.tests, record.testsNote, failure)];
}
