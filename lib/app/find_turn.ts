import { currentTurn, type Session } from "../model/session.ts";
import type { TurnRecord } from "../model/turn.ts";
import type { Store } from "../store/store.ts";
import { earlierTurn, firstKeptTurn } from "../store/turns.ts";
import { AppError } from "./errors.ts";
import { Switch, TurnNumber } from "./schemas.ts";

/** With `nearest`, a turn that is not kept stands for the nearest that is, for a view that steps through them. */
export const WHICH_TURN = { turn: TurnNumber, nearest: Switch };

/** The turn with that number, or with none the latest. */
export function turnFor(store: Store, session: Session, turn?: number, nearest = false): TurnRecord {
  const latest = session.turn.number;
  const first = (): number => firstKeptTurn(store, session.key) ?? latest;
  const number = turn === undefined ? latest : nearest ? Math.min(latest, Math.max(turn, 1, first())) : turn;
  const found = number === latest ? currentTurn(session) : earlierTurn(store, session.key, number);
  if (found) return found;
  const kept = first() === latest ? `only turn ${latest}` : `turns ${first()} to ${latest}`;
  throw new AppError("no-turn", `There is no turn "${number}". This session has ${kept}.`);
}
