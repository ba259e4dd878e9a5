import * as v from "valibot";
import { loadAdapters } from "../../adapters/hosts.ts";
import { memo } from "../base/memo.ts";
import { InboxItem } from "../features/attention/inbox_item.ts";
import { byNeed, NEEDS, readBoard, type Row } from "../features/attention/rows.ts";
import { branchOf } from "../git/branch.ts";
import { currentTurn } from "../model/session.ts";
import { shortIdsIn } from "../store/short_ids.ts";
import { notesIn, stopIn } from "../turn/queue.ts";
import type { Context } from "./app.ts";
import { operation } from "./operation.ts";
import { damageOf, lastFailure, Problem, whyFailed } from "./problems.ts";
import { IN_PROJECT, isInProject } from "./project.ts";
import { runningOf } from "./running.ts";
import { AgentState, Running, Tests, Text, Texts, Time, WHOSE } from "./schemas.ts";
import { withCurrentTests } from "./test_state.ts";

/** All that a list knows of an agent. The inbox is the rows' items. */
const BoardRow = v.object({
  ...WHOSE,
  project: Text,
  branch: v.nullable(Text),
  state: AgentState,
  need: v.picklist(NEEDS),
  since: Time,
  task: Text,
  turn: v.number(),
  headline: Text,
  tests: Tests,
  owed: v.number(),
  items: v.array(InboxItem),
  unfinished: v.boolean(),
  pane: v.nullable(v.pipe(Text, v.regex(/^%\d+$/))),
  /** The socket of that pane's tmux server. */
  socket: v.nullable(Text),
  cause: v.nullable(Text),
  testsNote: v.nullable(Text),
  /** The reasons of the items that are handback's own. */
  warnings: Texts,
  /** It has ended, or is a headless run that has stopped. */
  isOver: v.boolean(),
  running: Running,
  /** The user's notes that have not reached it yet. */
  queued: Texts,
  /** Set from the user's order to stop until the turn ends. */
  stop: v.nullable(v.picklist(["queued", "delivered"])),
  /** The questions of its open cards, by item, where one number cannot answer them. */
  cards: v.optional(v.record(Text, v.array(v.object({ options: Texts, multiSelect: v.boolean() })))),
  /** Those of its latest turn. */
  problems: v.array(Problem),
});
export type BoardRow = v.InferOutput<typeof BoardRow>;

export const board = operation({
  name: "board",
  input: v.object(IN_PROJECT),
  output: v.array(BoardRow),
  caller: "anyone",
  async run(context, { project }) {
    const [rows, isWanted, branches] = [[] as BoardRow[], isInProject(project), memo(branchOf)];
    for (
      const row of readBoard(
        context.store,
        await loadAdapters(),
        context.env,
        context.clock(),
        shortIdsIn(context.store),
      )
    ) {
      if (!isWanted(row.session)) continue;
      const session = await withCurrentTests(context, row.session);
      rows.push(boardRowOf({ ...row, session, inbox: withFailure(context, row) }, branches(row.tree)));
    }
    return rows;
  },
});

/** The rows of several machines in the order of one board. */
export function merged(own: BoardRow[], others: BoardRow[]): BoardRow[] {
  const placeOf = ({ need, since, isOver }: BoardRow) => ({ need, isOver, since: Date.parse(since) });
  return others.length === 0 ? own : [...own, ...others].sort((a, b) => byNeed(placeOf(a), placeOf(b)));
}

/** The first item that is about failed tests says why they failed. */
function withFailure({ store }: Context, { session, inbox }: Row): InboxItem[] {
  const item = session.proof.tests === "failed" &&
    inbox.find(({ kind, reason }) =>
      kind === "broken" && (!reason || ["tests-failed", "false-claim"].includes(reason))
    );
  const run = item && lastFailure(store, session.key);
  if (!run) return inbox;
  const detail = [item.detail, ...whyFailed(run)].filter(Boolean).join("\n");
  return inbox.map((one) => one === item ? { ...one, detail } : one);
}

function boardRowOf(row: Row, branch: string | undefined): BoardRow {
  const { session, shortId, tree, project, state, cause, need, since, headline, inbox, isOver } = row;
  const stop = stopIn(session.queue);
  const cards = session.waits.flatMap(({ id, questions = [] }) =>
    questions.length > 1 || questions[0]?.multiSelect ? [[id, questions] as const] : []
  );
  const { id, host, turn, proof, attention: { task, unfinished, tmux } } = session;
  return {
    session: id,
    shortId,
    host,
    machine: null,
    cwd: tree,
    project,
    branch: branch ?? null,
    state,
    need,
    since: new Date(since).toISOString(),
    task,
    turn: turn.number,
    headline,
    tests: proof.tests,
    owed: inbox.length,
    items: inbox,
    unfinished: unfinished && state !== "working" && state !== "needs-input",
    pane: tmux?.pane ?? null,
    socket: tmux?.socket || null,
    cause: cause ?? null,
    testsNote: proof.note ?? null,
    warnings: [...new Set(inbox.flatMap(({ reason }) => reason ?? []))],
    isOver,
    running: state === "working" ? runningOf(session) : null,
    queued: notesIn(session.queue),
    stop: stop ? (stop.arrived ? "delivered" : "queued") : null,
    ...cards.length > 0 && { cards: Object.fromEntries(cards) },
    problems: damageOf(currentTurn(session)),
  };
}
