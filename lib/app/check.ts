import * as v from "valibot";
import type { Session } from "../model/session.ts";
import { stopStands } from "../model/turn.ts";
import { sessionFor } from "./find_session.ts";
import { operation } from "./operation.ts";
import { SessionName, Tests, Text } from "./schemas.ts";
import { withCurrentTests } from "./test_state.ts";

const Problem = v.object({ rule: Text, message: Text });
type Problem = v.InferOutput<typeof Problem>;

export const check = operation({
  name: "check",
  input: v.object({ session: v.optional(SessionName) }),
  output: v.object({ ok: v.boolean(), session: Text, host: Text, tests: Tests, problems: v.array(Problem) }),
  caller: "anyone",
  async run(context, input) {
    const session = await withCurrentTests(context, sessionFor(context, input.session));
    const problems = problemsOf(session);
    return { ok: problems.length === 0, session: session.id, host: session.host, tests: session.proof.tests, problems };
  },
});

function problemsOf({ turn, proof: { tests, note }, attention }: Session): Problem[] {
  const why = attention.phase === "failed" ? attention.headline : "It is still going on, or was interrupted.";
  // Background work can wake an agent after a stop that stood.
  const hasEnded = stopStands(turn) && (attention.phase === "done" || attention.phase === "ended");
  return [
    ...hasEnded ? [] : [{ rule: "turn.open", message: `The turn has not ended with an answer. ${why}` }],
    ...turn.findings.filter(({ falseClaim }) => falseClaim).map(({ rule, message }) => ({ rule, message })),
    ...turn.findings.flatMap(({ rule, fact }) => rule === "lock.broken" ? { rule, message: fact! } : []),
    ...tests === "failed" || tests === "unverified"
      ? [{ rule: `tests.${tests}`, message: note ?? `Tests ${tests}.` }]
      : [],
  ];
}
