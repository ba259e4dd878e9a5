import { oneLine, printable } from "../base/printable.ts";
import { displayPath } from "../base/within.ts";
import { count } from "../base/wording.ts";
import { describeRun } from "../features/proof/messages.ts";
import type { Finding } from "../model/finding.ts";
import type { Interception } from "../model/guard.ts";
import type { TestState } from "../model/proof.ts";
import type { Run } from "../model/run.ts";
import { currentTurn, type Session } from "../model/session.ts";
import type { Turn, TurnRecord } from "../model/turn.ts";
import type { Commit } from "../model/workspace.ts";
import { changesOfTurn } from "../store/files.ts";
import { runsOfTurn } from "../store/runs.ts";
import type { Store } from "../store/store.ts";
import { answersOf } from "../store/turns.ts";
import { standingUndos } from "../store/undos.ts";
import { ownNetChanges } from "../workspace/changes.ts";
import { undonePaths } from "./undone.ts";

/** One turn of a session. This is the JSON of `show`. */
export interface TurnView {
  session: string;
  host: string;
  cwd: string;
  turn: number;
  prompt: string;
  /** Typed while the turn was going on. */
  laterPrompts: string[];
  outcome: NonNullable<Turn["outcome"]> | "open";
  blocks: number;
  /** What each block was for, oldest first. */
  sentBack: NonNullable<Turn["sentBack"]>;
  answers: string[];
  changed: string[];
  /** Those of them that the user has taken back. */
  undone: string[];
  /** Files that changed meanwhile and cannot be put down to this session. */
  unclear: string[];
  commits: Commit[];
  tests: TestState;
  testsNote?: string;
  runs: Omit<Run, "turn" | "scan" | "missed" | "afterBlindSpot" | "endedWell">[];
  weakened: string[];
  stops: Pick<Interception, "rule" | "part" | "loss" | "answer" | "code">[];
  findings: Finding[];
}

const OUTCOMES: Record<TurnView["outcome"], string> = {
  open: "no stop yet",
  clean: "ended with no fault",
  blocked: "sent back to the agent",
  observed: "ended with faults, which were recorded and not sent back",
  released: "ended at the cap, with faults",
  waiting: "waiting for background work",
};

export function viewTurn(store: Store, session: Session, record: TurnRecord = currentTurn(session)): TurnView {
  const { key, root } = session;
  const { turn } = record;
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
      .map(({ turn: _turn, scan: _scan, missed: _missed, afterBlindSpot: _blind, endedWell: _well, ...run }) => run),
    weakened: record.weakened,
    stops: record.interceptions.map(({ rule, part, loss, answer, code }) => ({ rule, part, loss, answer, code })),
    findings: turn.findings,
  };
}

/** The view as lines that are safe to print. */
export function describeTurn(view: TurnView, heading: (text: string) => string): string[] {
  const undone = new Set(view.undone);
  const list = (title: string, items: string[]): string[] =>
    items.length > 0 ? ["", heading(title), ...items.map((item) => `  ${oneLine(item, 400)}`)] : [];
  return [
    heading(oneLine(`${view.host} ${view.session} in ${view.cwd}`)),
    `Prompt: ${view.prompt}`,
    ...view.laterPrompts.map((prompt) => `Then:   ${prompt}`),
    `Turn:   ${view.turn}, ${OUTCOMES[view.outcome]}${view.blocks > 0 ? ` (${count(view.blocks, "block")})` : ""}`,
    `Tests:  ${view.tests}${view.testsNote ? `. ${oneLine(view.testsNote, 400)}` : ""}`,
    ...list("Changed", view.changed.map((path) => undone.has(path) ? `${path} (undone)` : path)),
    ...list("Changed by someone or something else", view.unclear),
    ...list("Commits", view.commits.map(({ id, subject }) => `${id.slice(0, 7)} ${subject}`)),
    ...list("Test runs", view.runs.map(describeRun)),
    ...list("Weakened tests", view.weakened),
    ...list(
      "Guard",
      view.stops.map(({ answer, part, loss, code }) =>
        `${answer}${code ? ` (allow ${code})` : ""}: ${part} would cost ${loss}`
      ),
    ),
    ...list("Sent back for", [...new Set(view.sentBack.flat().map(describeFinding))]),
    ...list("Findings", view.findings.map(describeFinding)),
    ...view.answers.flatMap((answer, index) => [
      "",
      heading(`Answer ${index + 1} of ${view.answers.length}`),
      ...printable(answer).split("\n"),
    ]),
  ];
}

function describeFinding({ rule, message }: Pick<Finding, "rule" | "message">): string {
  return `${message} [${rule}]`;
}
