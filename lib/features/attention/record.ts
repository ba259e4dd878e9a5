// Follows an agent from working to waiting to done.
import { oneLine, printable } from "../../base/printable.ts";
import type { AttentionState, OwedItem } from "../../model/attention.ts";
import { grantInPrompt } from "../../model/guard.ts";
import type { Step } from "../../model/occurrence.ts";
import type { Session } from "../../model/session.ts";
import { type Damage, itemId, stopStands } from "../../model/turn.ts";
import { parseReport, type Report, sectionOf } from "../../turn/answer/parse.ts";
import { answerOf, type Handback } from "../../turn/handback.ts";
import { afterPrompt, afterTurn, isQuestion, namesItem } from "./settle.ts";
import { headlineOf, inProgressOf, owedItems } from "./summary.ts";
import { falseClaimIn, gaveUp, noAnswer, type TestsSeen, toRotate, warningsAt } from "./warnings.ts";

/** "yes" and "now commit it" go on with the task before them. */
const FOLLOW_UP = /^(?:y|yes|no|ok(?:ay)?|sure|thanks?|go|continue|proceed|do it|now|and|again|retry|\d)\b.{0,20}$/i;
const MAX_ITEMS = 30;
/** Keeps the ids of our own items apart from those of a report's. */
const FIRST_OWN_ITEM = 100;
const FIRST_LEAK = 150;
const MAX_LEAKS = 10;
const MAX_PLAN_LENGTH = 4000;

/** What is known at a stop beside the answer. */
export interface StopFacts {
  losses: Omit<OwedItem, "id">[];
  tests?: TestsSeen;
  plan?: string;
  goesOn?: boolean;
}

/** `before` and `after` are the session around the turn's own record of the step. */
export function recordInAttention(before: Session, after: Session, step: Step): AttentionState {
  const { event, at, timing, place } = step;
  let attention: AttentionState = { ...before.attention, ...place };
  if (event.kind === "tool-end" && event.call.tool.kind === "question") {
    attention = withItems(attention, [{ kind: "decision", ...event.call.tool.asked }], step.sequence);
  }
  // A subagent's events never set the phase.
  if (!event.agentId) {
    if (after.turn.number > before.turn.number) attention.damage = undefined;
    if (event.kind === "prompt") attention = withPrompt(attention, after);
    if (event.kind === "stop" && step.deferred) {
      attention = withAnswer(attention, parseReport(answerOf(event, before.turn) ?? ""), undefined, step.sequence);
    }
    if (event.kind === "interrupt" && event.error) attention.headline = gaveUp(event.error);
    if ((event.kind === "interrupt" || event.kind === "session-end") && event.error) {
      attention = withDamage(attention, "turn.error", [gaveUp(event.error)]);
    }
    if (event.kind === "session-end" && endsBadly(before)) {
      const why = event.error ? gaveUp(event.error) : attention.phase === "failed" ? attention.headline : undefined;
      attention = withItems(attention, [noAnswer(why)], step.sequence);
    }
    if (timing !== "late") attention.phase = phaseAfter(after, step) ?? attention.phase;
  }
  if (step.leaked) {
    attention = withItems(attention, step.leaked.slice(0, MAX_LEAKS).map(toRotate), step.sequence, FIRST_LEAK);
  }
  const shown = ({ waits }: Session, { phase }: AttentionState): string => waits.length > 0 ? "waiting" : phase;
  return shown(after, attention) === shown(before, before.attention) ? attention : { ...attention, since: at };
}

/** For a stop that has been decided. */
export function attentionAfterStop(
  session: Session,
  handback: Handback,
  { losses, tests, plan }: StopFacts,
  now: number,
): AttentionState {
  const { attention, turn, proof, sequence, movedAt } = session;
  if (turn.outcome === "blocked") return attention;
  const claim = falseClaimIn(turn);
  const warnings = stopStands(turn) ? warningsAt(session, handback, tests) : claim ? [claim] : [];
  const asked: Omit<OwedItem, "id">[] = plan === undefined || attention.headless ? [] : [
    {
      kind: "decision",
      reason: "plan",
      title: "Implement this plan?",
      detail: printable(plan.slice(0, MAX_PLAN_LENGTH)),
    },
  ];
  const told = withItems(attention, [...warnings, ...losses, ...asked], sequence, FIRST_OWN_ITEM);
  const hurt = losses.length > 0 ? withDamage(told, "turn.loss", losses.map(({ title }) => `${title}.`)) : told;
  const heard = withAnswer(hurt, handback.answer, handback.aboveCard?.report, sequence);
  const isReport = [handback.answer, handback.aboveCard?.report].some((report) => report?.sections.length);
  const settled = afterTurn(heard, handback.reportDue || isReport);
  const isProven = proof.tests !== "failed" && proof.tests !== "unverified";
  const answered: AttentionState = {
    ...settled,
    headline: (claim ?? asked[0])?.title ?? settled.headline,
    items: settled.items.filter(({ reason }) =>
      !isProven || (reason !== "tests-failed" && reason !== "tests-unverified")
    ),
  };
  // A prompt may have come while the stop was judged.
  const isDone = stopStands(turn) && attention.phase !== "ended" && movedAt <= now;
  return isDone ? { ...answered, phase: "done", since: now } : answered;
}

/** Whether a headless run would leave its prompt unanswered by ending now. */
export function endsBadly({ attention: { headless, phase }, turn }: Session): boolean {
  return headless === true && ["working", "failed", "interrupted"].includes(phase) && turn.outcome !== "waiting";
}

/** A loss is settled once its files are back, and what the latest turn did to the tests once it is all `undone`. */
export function afterUndo(
  { attention, turn }: Session,
  restored: ReadonlySet<string>,
  undone: boolean,
): AttentionState {
  const isSettled = ({ paths, reason, raised = 0 }: OwedItem): boolean =>
    paths?.every((path) => restored.has(path)) ??
      (undone && raised >= turn.firstEvent && reason?.startsWith("tests-") === true);
  return { ...attention, undone, items: attention.items.filter((item) => !isSettled(item)) };
}

/** For an item that the user has answered from outside. If the agent has asked it again already, it stays. */
export function withoutItem(attention: AttentionState, { id, raised }: OwedItem): AttentionState {
  return { ...attention, items: attention.items.filter((item) => item.id !== id || item.raised !== raised) };
}

export function withTask(attention: AttentionState, task: string): AttentionState {
  return { ...attention, task: oneLine(task) };
}

/** Takes a session's items out of the inbox, and a stale or ended one off the board. Its answers stay. */
export function dismissed(attention: AttentionState, now: number): AttentionState {
  return { ...attention, items: [], unfinished: false, dismissedAt: now };
}

function phaseAfter({ attention, turn }: Session, { event, deferred }: Step): AttentionState["phase"] | undefined {
  if (event.kind === "prompt") return "working";
  if (event.kind === "session-start") {
    return event.cause === "compacted" ? undefined : turn.number > 0 ? "done" : "idle";
  }
  if (attention.phase === "ended") return undefined;
  switch (event.kind) {
    case "wake":
    case "tool-start":
    case "wait-over":
      return "working";
    case "tool-end":
      return event.result.status === "interrupted" ? undefined : "working";
    case "stop":
      return deferred ? "done" : "working";
    case "interrupt":
      return event.error ? "failed" : "interrupted";
    case "session-end":
      return "ended";
    default:
      return undefined;
  }
}

function withPrompt(attention: AttentionState, { turn }: Session): AttentionState {
  const prompt = turn.laterPrompts.at(-1) ?? turn.prompt;
  if (grantInPrompt(prompt)) return attention;
  const isAboutItem = attention.items.length > 0 && isQuestion(prompt);
  const task = attention.task === "" || !(FOLLOW_UP.test(prompt) || isAboutItem) ? prompt : attention.task;
  // What the user types into a running turn is no answer to the guard.
  const movedOnAt = turn.laterPrompts.length > 0 || isQuestion(prompt) || namesItem(prompt)
    ? attention.movedOnAt ?? 0
    : turn.promptedAt;
  return { ...afterPrompt(attention, prompt), movedOnAt, task, headline: "", undone: undefined };
}

function withAnswer(
  attention: AttentionState,
  final: Report,
  aboveCard: Report | undefined,
  sequence: number,
): AttentionState {
  const report = final.sections.length === 0 && aboveCard ? aboveCard : final;
  // The card under such a report has put its decision to the user already.
  const items = owedItems(report).filter(({ kind }) => report === final || kind !== "decision");
  const broken = items.filter(({ kind }) => kind === "broken").map(({ title }) => `Reported as broken: ${title}`);
  return {
    ...withItems(
      report.sections.length > 0 ? withDamage(attention, "report.broken", broken) : attention,
      items,
      sequence,
    ),
    ...report.sections.length > 0 &&
      { unfinished: sectionOf(report, "IN PROGRESS") !== undefined, inProgress: inProgressOf(report) },
    headline: headlineOf(report) || attention.headline,
    undone: undefined,
  };
}

/** Takes the place of the turn's earlier damage of that kind. */
function withDamage(attention: AttentionState, rule: Damage["rule"], messages: string[]): AttentionState {
  const others = attention.damage?.filter((one) => one.rule !== rule) ?? [];
  const damage = [...others, ...messages.slice(0, MAX_ITEMS).map((message) => ({ rule, message }))];
  return { ...attention, damage: damage.length > 0 ? damage : undefined };
}

/** Adds, and never replaces: an answer after a background task woke the agent need not repeat what is still owed. */
function withItems(
  attention: AttentionState,
  added: Omit<OwedItem, "id">[],
  sequence: number,
  first = 0,
): AttentionState {
  const items = added.map((item, index): OwedItem => {
    const known = attention.items.find(({ kind, title }) => kind === item.kind && title === item.title);
    return { ...item, raised: sequence, id: known?.id ?? itemId(sequence, first + index) };
  });
  const kept = attention.items.filter(({ id }) => !items.some((item) => item.id === id));
  return { ...attention, items: [...kept, ...items].slice(-MAX_ITEMS) };
}
