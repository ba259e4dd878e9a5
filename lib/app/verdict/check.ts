import * as v from "valibot";
import { projectRoot } from "../../base/project_root.ts";
import { forkPoint } from "../../git/range.ts";
import { currentTurn } from "../../model/session.ts";
import { runsOfTurn } from "../../store/runs.ts";
import { isLive } from "../../turn/liveness.ts";
import type { Context } from "../app.ts";
import { sessionFor } from "../find_session.ts";
import { operation } from "../operation.ts";
import { Problem, testsProblem } from "../problems.ts";
import { SessionName, Switch, Tests, Text } from "../schemas.ts";
import { withCurrentTests } from "../test_state.ts";
import { readCheckout } from "./checkout.ts";
import { checkoutTests } from "./checkout_tests.ts";
import { faultsOf, problemsOfTurn } from "./turn_problems.ts";
import { standingWeakenings, type Work, workOf } from "./work.ts";

/** For a checkout, `session` is the one that worked there last. */
const Checked = v.object({ ok: v.boolean(), session: Text, host: Text, tests: Tests, problems: v.array(Problem) });
type Judged = Omit<v.InferOutput<typeof Checked>, "ok">;

/** Judges a session's latest turn or, with none named, the caller's checkout as it is. */
export const check = operation({
  name: "check",
  input: v.object({ session: v.optional(SessionName), allowWeakened: Switch }),
  output: Checked,
  caller: "anyone",
  async run(context, { session, allowWeakened }) {
    const judged = await (session === undefined ? judgeCheckout(context) : judgeSession(context, session));
    const distinct = new Map(judged.problems.map((problem) => [problem.message, problem]));
    const problems = [...distinct.values()].filter(({ rule }) => !allowWeakened || rule !== "tests.weakened");
    return { ok: problems.length === 0, ...judged, problems };
  },
});

async function judgeSession(context: Context, name: SessionName): Promise<Judged> {
  const session = await withCurrentTests(context, sessionFor(context, name));
  const problems = problemsOfTurn(context.store, session, currentTurn(session));
  return { session: session.id, host: session.host, tests: session.proof.tests, problems };
}

async function judgeCheckout(context: Context): Promise<Judged> {
  const { caller: { cwd }, env } = context;
  if (cwd === undefined) sessionFor(context, undefined);
  const checkout = await readCheckout(context, projectRoot(cwd!));
  const { root, files: { head }, firstHead = head } = checkout;
  const fork = head ? forkPoint(root, head, env) : undefined;
  const { tests, note, run } = checkoutTests(context, checkout, [firstHead, ...fork ? [fork] : []]);

  const all = workOf(context, checkout.sessions);
  const here = all.filter(({ session, own }) =>
    own.length > 0
      ? own.some(({ tree }) => tree === root || !checkout.project.isLinkedWorktree(tree) && session.root === root)
      : session.root === root
  );
  const { id, host } = here.at(-1)?.session ?? checkout.sessions[0] ?? sessionFor(context, undefined);
  const standing = here.filter((work, at) => !here.slice(at + 1).some((later) => replaces(context, later, work)));
  // What the default branch has already was judged on its way there.
  const unmerged = fork ? checkout.differences({ tree: root, head: fork, files: [] }) : undefined;
  const weakened = all.flatMap((work) =>
    standingWeakenings(
      context,
      checkout,
      work,
      (name) => standing.includes(work) || (unmerged?.has(name) ?? here.includes(work)),
    )
  );
  const faults = standing.flatMap((work) => faultsOf(work.session, work)).filter(({ rule }) =>
    rule !== "tests.weakened"
  );
  return { session: id, host, tests, problems: [...faults, ...weakened, ...testsProblem(tests, note, run)] };
}

/** A turn speaks for the checkout until later work takes its place. Reading and talking never do. */
function replaces({ store, clock }: Context, later: Work, earlier: Work): boolean {
  if (later.session === earlier.session) {
    return later.own.length > 0 || runsOfTurn(store, later.session.key, later.turn.number).length > 0;
  }
  const { session, turn } = earlier;
  const isLatest = turn.number === session.turn.number;
  if (isLatest && session.attention.phase === "working" && session.attention.process && isLive(session, clock())) {
    return false;
  }
  return later.own.length > 0 && later.turn.startedAt >= (turn.stoppedAt ?? session.updatedAt);
}
