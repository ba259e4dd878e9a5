import * as v from "valibot";
import { displayPath } from "../base/within.ts";
import type { Session } from "../model/session.ts";
import { stopStands, type TurnRecord } from "../model/turn.ts";
import { unscannedCalls } from "../store/calls.ts";
import { changesOfTurn } from "../store/files.ts";
import { runsOfTurn } from "../store/runs.ts";
import { StoreError } from "../store/store.ts";
import { answersOf } from "../store/turns.ts";
import { standingUndos } from "../store/undos.ts";
import { isLive } from "../turn/liveness.ts";
import { notesIn } from "../turn/queue.ts";
import { ownNetChanges } from "../workspace/changes.ts";
import type { Context } from "./app.ts";
import { sessionFor } from "./find_session.ts";
import { turnFor, WHICH_TURN } from "./find_turn.ts";
import { operation } from "./operation.ts";
import { damageOf, Problem } from "./problems.ts";
import { runningOf } from "./running.ts";
import { Commits, RunCounts, Running, RunOutcome, SessionName, Tests, Text, Texts } from "./schemas.ts";
import { withCurrentTests } from "./test_state.ts";
import { undonePaths } from "./undone.ts";

const Findings = v.array(v.object({ rule: Text, message: Text, said: v.optional(Text), fact: v.optional(Text) }));

const TurnView = v.object({
  session: Text,
  host: Text,
  cwd: Text,
  turn: v.number(),
  prompt: Text,
  /** Typed while the turn was going on. */
  laterPrompts: Texts,
  outcome: v.picklist(["open", "clean", "blocked", "observed", "released", "waiting"]),
  running: Running,
  /** The user's notes that have not reached the agent yet. */
  queued: Texts,
  blocks: v.number(),
  /** What each block was for, oldest first. */
  sentBack: v.array(Findings),
  answers: Texts,
  changed: Texts,
  /** Those of them that the user has taken back. */
  undone: Texts,
  /** Files that changed meanwhile and cannot be put down to this session. */
  unclear: Texts,
  commits: Commits,
  tests: Tests,
  testsNote: v.optional(Text),
  runs: v.array(v.object({
    command: Text,
    at: v.number(),
    outcome: RunOutcome,
    exitCode: v.optional(v.number()),
    counts: RunCounts,
    failing: v.optional(Texts),
    lastLines: v.optional(Texts),
    partial: v.boolean(),
    packages: Texts,
  })),
  weakened: Texts,
  stops: v.array(v.object({ rule: Text, part: Text, loss: Text, answer: Text, code: v.optional(Text) })),
  findings: Findings,
  problems: v.array(Problem),
});
export type TurnView = v.InferOutput<typeof TurnView>;

export const show = operation({
  name: "show",
  input: v.object({ session: v.optional(SessionName), ...WHICH_TURN }),
  output: TurnView,
  caller: "anyone",
  async run(context, { session: name, turn, nearest }) {
    const session = await withCurrentTests(context, await withChangesSoFar(context, sessionFor(context, name)));
    return viewTurn(context, session, turnFor(context.store, session, turn, nearest));
  },
});

/** Only after a call has ended, so that a live view does not scan each time that it asks. */
async function withChangesSoFar(context: Context, session: Session): Promise<Session> {
  if (stopStands(session.turn) || unscannedCalls(context.store, session).length === 0) return session;
  return await (await import("./selection.ts")).withLatestChanges(context, session).catch((error) => {
    // A store that cannot be written can still be read.
    if (error instanceof StoreError) return session;
    throw error;
  });
}

function viewTurn({ store, clock }: Context, session: Session, record: TurnRecord): TurnView {
  const { key, root } = session;
  const { turn } = record;
  const isLatest = turn.number === session.turn.number;
  const changes = changesOfTurn(store, key, turn.number);
  const unclear = changes.filter(({ owner, ignored }) => owner === "unclear" && !ignored).map(({ path }) =>
    displayPath(path, root)
  );
  return {
    session: session.id,
    host: session.host,
    cwd: root,
    turn: turn.number,
    prompt: turn.prompt,
    laterPrompts: turn.laterPrompts,
    outcome: turn.outcome ?? "open",
    running: isLatest && isLive(session, clock()) && session.waits.length === 0 ? runningOf(session) : null,
    queued: isLatest ? notesIn(session.queue) : [],
    blocks: turn.blockCount,
    sentBack: turn.sentBack ?? [],
    answers: answersOf(store, key, turn.number),
    changed: ownNetChanges(changes).map(({ path }) => displayPath(path, root)),
    undone: undonePaths(changes, standingUndos(store, key)).map((path) => displayPath(path, root)),
    unclear: [...new Set(unclear)],
    commits: record.commits.map(({ id, subject }) => ({ id, subject })),
    tests: record.tests,
    testsNote: record.testsNote,
    runs: runsOfTurn(store, key, turn.number)
      .map(({ turn: _turn, scan: _scan, missed: _missed, afterBlindSpot: _blind, shownToAgent: _shown, ...run }) =>
        run
      ),
    weakened: record.weakened,
    stops: record.interceptions.map(({ rule, part, loss, answer, code }) => ({ rule, part, loss, answer, code })),
    findings: turn.findings,
    problems: damageOf(record),
  };
}
