import { changedSince, type Run } from "../workspace/evidence.ts";
import type { Interception } from "../features/guard/grants.ts";
import type { Fault } from "../hook/gate.ts";
import { answersOf } from "../store/answers.ts";
import { loadEvidence } from "../store/evidence.ts";
import type { StoredSession } from "../store/sessions.ts";
import type { Store } from "../store/store.ts";
import { displayPath } from "../base/within.ts";
import { describeRun } from "../features/proof/messages.ts";
import { oneLine, printable } from "../base/printable.ts";
import { count } from "../base/wording.ts";
import type { TestState, Turn } from "../session/session.ts";

/** A session's last turn. This is the JSON of `show`. */
export interface TurnView {
  session: string;
  host: string;
  cwd: string;
  prompt: string;
  outcome: NonNullable<Turn["outcome"]> | "open";
  blocks: number;
  answers: string[];
  changed: string[];
  /** Files that changed meanwhile and cannot be put down to this session. */
  unclear: string[];
  tests: TestState;
  runs: Omit<Run, "covers" | "turn">[];
  weakened: string[];
  stops: Pick<Interception, "rule" | "part" | "loss" | "answer" | "code">[];
  findings: Fault[];
}

const OUTCOMES: Record<TurnView["outcome"], string> = {
  open: "no stop yet",
  clean: "ended with no fault",
  blocked: "sent back to the agent",
  observed: "ended with faults, which were recorded and not sent back",
  released: "ended at the cap, with faults",
  waiting: "waiting for background work",
};

export function viewTurn(store: Store, { key, session }: StoredSession): TurnView {
  const { turn } = session;
  const evidence = loadEvidence(store, key);
  return {
    session: session.id,
    host: session.host,
    cwd: session.root,
    prompt: turn.prompt,
    outcome: turn.outcome ?? "open",
    blocks: turn.blocks.total,
    answers: answersOf(store, key, turn.number),
    changed: changedSince(evidence, "atPrompt").map((path) => displayPath(path, session.root)),
    unclear: turn.unclear,
    tests: session.tests,
    runs: evidence.runs.filter((run) => run.turn === turn.number).map(({ covers: _covers, turn: _turn, ...run }) =>
      run
    ),
    weakened: turn.weakened,
    stops: session.stops.filter((stop) => stop.turn === turn.number).map(({ rule, part, loss, answer, code }) => ({
      rule,
      part,
      loss,
      answer,
      code,
    })),
    findings: turn.faults,
  };
}

/** The view as lines that are safe to print. */
export function describeTurn(view: TurnView, heading: (text: string) => string): string[] {
  const list = (title: string, items: string[]): string[] =>
    items.length > 0 ? ["", heading(title), ...items.map((item) => `  ${oneLine(item, 400)}`)] : [];
  return [
    heading(oneLine(`${view.host} ${view.session} in ${view.cwd}`)),
    `Prompt: ${view.prompt}`,
    `Turn:   ${OUTCOMES[view.outcome]}${view.blocks > 0 ? ` (${count(view.blocks, "block")})` : ""}`,
    `Tests:  ${view.tests}`,
    ...list("Changed", view.changed),
    ...list("Changed by someone or something else", view.unclear),
    ...list("Test runs", view.runs.map(describeRun)),
    ...list("Weakened tests", view.weakened),
    ...list(
      "Guard",
      view.stops.map(({ answer, part, loss, code }) =>
        `${answer}${code ? ` (allow ${code})` : ""}: ${part} would cost ${loss}`
      ),
    ),
    ...list("Findings", view.findings.map(({ rule, message }) => `${message} [${rule}]`)),
    ...view.answers.flatMap((answer, index) => [
      "",
      heading(`Answer ${index + 1} of ${view.answers.length}`),
      ...printable(answer).split("\n"),
    ]),
  ];
}
