import * as v from "valibot";
import { loadAdapters } from "../../../adapters/hosts.ts";
import { poll } from "../../base/poll.ts";
import { type Row, rowOf } from "../../features/attention/rows.ts";
import { sessionWithKey } from "../../store/sessions.ts";
import { notesIn } from "../../turn/queue.ts";
import type { Context } from "../app.ts";
import { AppError } from "../errors.ts";
import { sessionFor } from "../find_session.ts";
import { turnFor } from "../find_turn.ts";
import { catchUp } from "../open_store.ts";
import { operation } from "../operation.ts";
import { Problem } from "../problems.ts";
import { SessionName, Tests, Text, TurnNumber } from "../schemas.ts";
import { withCurrentTests } from "../test_state.ts";
import { hasEnded, problemsOfTurn } from "./turn_problems.ts";

const EVERY_MS = 200;
const HANDOVER_MS = 2000;

const Waited = v.object({
  outcome: v.picklist(["clean", "faulty", "needs-input", "gone", "timeout"]),
  session: Text,
  host: Text,
  turn: v.number(),
  tests: Tests,
  problems: v.array(Problem),
});
export type Waited = v.InferOutput<typeof Waited>;

/** Waits for the end of a turn, by default the latest, and judges it. */
export const wait = operation({
  name: "wait",
  input: v.object({ session: SessionName, turn: TurnNumber, timeoutMs: v.pipe(v.number(), v.minValue(0)) }),
  output: Waited,
  caller: "anyone",
  async run(context, input) {
    const { store, env, clock, caller } = context;
    const [{ key, id, host, turn: latest }, adapters] = [sessionFor(context, input.session), await loadAdapters()];
    if (adapters(host)?.shellSession(caller.env) === id) {
      throw new AppError("invalid", "That is the session that runs this command, so its turn could never end.");
    }
    const turn = input.turn ?? (latest.outcome ? latest.number : Math.max(1, latest.number));
    const look = (): Row => (catchUp(context, store), rowOf(sessionWithKey(store, key)!, adapters, env, clock()));
    const settled = await poll(
      () => {
        const row = look();
        return outcomeOf(context, row, turn) && row;
      },
      input.timeoutMs,
      EVERY_MS,
    );
    const row = settled || look();
    const outcome = outcomeOf(context, row, turn) ?? "timeout";
    const session = await withCurrentTests(context, row.session);
    const record = turn <= session.turn.number ? turnFor(store, session, turn) : undefined;
    const faults = record ? problemsOfTurn(store, session, record) : [];
    const asked = turn < session.turn.number ? [] : row.inbox.filter((item) => holdsUp(row, item));
    const problems = [...asked.map(({ title }) => ({ rule: "turn.asks", message: title })), ...faults];
    return {
      outcome: outcome !== "clean"
        ? outcome
        : faults.length > 0
        ? "faulty"
        : asked.length > 0
        ? "needs-input"
        : outcome,
      session: id,
      host,
      turn,
      tests: record?.tests ?? session.proof.tests,
      problems,
    };
  },
});

/** Undefined while the turn can still end by itself. `clean` stands for any end with an answer. */
function outcomeOf(
  { store, clock }: Context,
  { session, state, cause }: Row,
  turn: number,
): Waited["outcome"] | undefined {
  const hasBegun = turn <= session.turn.number;
  // The hook that has just let a stop stand is about to open the turn again for a note.
  const takesNote = state === "done" && notesIn(session.queue).length > 0 && clock() - session.updatedAt < HANDOVER_MS;
  const goesOn = turn === session.turn.number && (state === "working" || takesNote);
  if (hasBegun && !goesOn && hasEnded(session, turnFor(store, session, turn))) return "clean";
  if (state === "ended" || cause === "process-gone" || cause === "silent") return "gone";
  if (state === "stale" && cause === "api-error") return "faulty";
  return state === "needs-input" || state === "stale" ? "needs-input" : undefined;
}

/** A question of an earlier turn did not keep this one from its work. */
function holdsUp({ session: { attention, turn } }: Row, { id, kind }: Row["inbox"][number]): boolean {
  const raised = attention.items.find((item) => item.id === id)?.raised ?? Infinity;
  return (kind === "permission" || kind === "decision") && raised >= turn.firstEvent;
}
