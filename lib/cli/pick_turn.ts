import { oneLine } from "../base/printable.ts";
import { currentTurn, type Session } from "../model/session.ts";
import type { TurnRecord } from "../model/turn.ts";
import type { Store } from "../store/store.ts";
import { earlierTurn, firstKeptTurn } from "../store/turns.ts";
import { UsageError } from "./command.ts";

/** The turn that `--turn` names, else the latest. */
export function pickTurn(store: Store, session: Session, given: string | undefined): TurnRecord {
  const latest = session.turn.number;
  if (given === undefined || given === String(latest)) return currentTurn(session);
  const found = /^\d{1,9}$/.test(given) ? earlierTurn(store, session.key, Number(given)) : undefined;
  if (found) return found;
  const first = firstKeptTurn(store, session.key) ?? latest;
  const kept = first === latest ? `only turn ${latest}` : `turns ${first} to ${latest}`;
  throw new UsageError(`There is no turn "${oneLine(given, 20)}". This session has ${kept}.`);
}
