// What each agent did while the user was away.
import { basename } from "node:path";
import * as v from "valibot";
import { loadAdapters } from "../../adapters/hosts.ts";
import { treeOf } from "../features/attention/location.ts";
import { type Row, rowOf } from "../features/attention/rows.ts";
import { stopStands, type TurnRecord } from "../model/turn.ts";
import { shortIdsIn } from "../store/short_ids.ts";
import { historyOf, Period, sessionsIn, turnsSince } from "./history.ts";
import { operation } from "./operation.ts";
import { Problem, testsProblem } from "./problems.ts";
import { AgentState, Commits, Tests, Text, Texts, Time, WHOSE } from "./schemas.ts";

/** `waiting`: for the user, at a dialog or after a turn that left them something. Idle time has no span. */
const Span = v.object({ kind: v.picklist(["working", "waiting"]), turn: v.number(), from: Time, to: Time });

const AgentDigest = v.object({
  ...WHOSE,
  project: Text,
  task: Text,
  state: AgentState,
  headline: Text,
  tests: Tests,
  turns: v.number(),
  changed: Texts,
  commits: Commits,
  problems: v.array(v.object({ ...Problem.entries, turn: v.number() })),
  /** The titles of its open items. */
  owed: Texts,
  /** When it last did something. */
  at: Time,
  workedMs: v.number(),
  waitedMs: v.number(),
  timeline: v.array(Span),
});
export type AgentDigest = v.InferOutput<typeof AgentDigest>;

export const digest = operation({
  name: "digest",
  input: Period,
  output: v.array(AgentDigest),
  caller: "anyone",
  async run(context, period) {
    const { store, env, clock } = context;
    const [adapters, ids, now] = [await loadAdapters(), shortIdsIn(store), clock()];
    const since = now - period.withinMs;
    // An agent that has waited all this while has had no event, and belongs here most of all.
    const sessions = await sessionsIn(
      context,
      period,
      ({ waits, attention }) => waits.length + attention.items.length > 0,
    );
    return sessions.flatMap((session): AgentDigest[] => {
      const row = rowOf(session, adapters, env, now);
      const turns = historyOf(store, [session], since, ids).reverse();
      if (turns.length + row.inbox.length === 0) return [];
      const spans = spansOf(row, turnsSince(store, session, since), now)
        .map((span) => ({ ...span, from: Math.max(span.from, since) })).filter(({ from, to }) => from < to);
      const total = (kind: string): number =>
        spans.reduce((sum, span) => sum + (span.kind === kind ? span.to - span.from : 0), 0);
      const { id, host, proof, turn, attention: { task }, updatedAt } = session;
      const ofTests = row.state === "working" ? [] : testsProblem(proof.tests, proof.note, undefined);
      return [{
        ...{ session: id, shortId: ids.get(id)!, host, machine: null, cwd: treeOf(session) },
        project: basename(treeOf(session)),
        task,
        state: row.state,
        headline: row.headline,
        tests: proof.tests,
        turns: turns.length,
        changed: [...new Set(turns.flatMap(({ changed }) => changed))],
        commits: turns.flatMap(({ commits }) => commits),
        problems: [
          ...turns.flatMap(({ turn, problems }) => problems.map((problem) => ({ ...problem, turn }))),
          ...ofTests.map((problem) => ({ ...problem, turn: turn.number })),
        ],
        owed: row.inbox.filter(({ kind, reason }) => kind !== "broken" || reason === "no-answer").map(({ title }) =>
          title
        ),
        at: iso(updatedAt),
        workedMs: total("working"),
        waitedMs: total("waiting"),
        timeline: spans.map((span) => ({ ...span, from: iso(span.from), to: iso(span.to) })),
      }];
    }).sort(problemsFirst);
  },
});

export function problemsFirst(a: AgentDigest, b: AgentDigest): number {
  const rank = ({ problems, owed }: AgentDigest): number => problems.length > 0 ? 0 : owed.length > 0 ? 1 : 2;
  return rank(a) - rank(b) || b.at.localeCompare(a.at);
}

function spansOf({ session, state }: Row, records: TurnRecord[], now: number) {
  const isBusy = state === "working" || state === "needs-input";
  return records.flatMap(({ turn, leftOpen }, index) => {
    const next = records[index + 1]?.turn.startedAt;
    const isOver = stopStands(turn) && (next !== undefined || !isBusy);
    const end = isOver ? turn.stoppedAt ?? turn.startedAt : next ?? (isBusy ? now : session.updatedAt);
    const open = next === undefined && state === "needs-input"
      ? [[session.waits[0]?.at ?? session.updatedAt, now]]
      : [];
    const spans: { kind: "working" | "waiting"; turn: number; from: number; to: number }[] = [];
    let at = turn.startedAt;
    const until = (kind: "working" | "waiting", to: number): void => {
      if (to > at) spans.push({ kind, turn: turn.number, from: at, to });
      at = Math.max(at, to);
    };
    for (const [from, to] of [...turn.waited ?? [], ...open]) {
      until("working", from!);
      until("waiting", to!);
    }
    until("working", end);
    if (isOver && leftOpen) until("waiting", next ?? (state === "ended" ? session.updatedAt : now));
    return spans;
  });
}

function iso(time: number): string {
  return new Date(time).toISOString();
}
