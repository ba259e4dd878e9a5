// Follows an agent from working to waiting to done.
import { oneLine, printable } from "../../base/printable.ts";
import { maskText } from "../../base/secrets.ts";
import type { AttentionState, OwedItem } from "../../model/attention.ts";
import { awaitsGrant, grantInPrompt } from "../../model/guard.ts";
import type { Step } from "../../model/occurrence.ts";
import type { Session } from "../../model/session.ts";
import { type Damage, itemId, stopStands } from "../../model/turn.ts";
import { parseReport, type Report, sectionOf } from "../../turn/answer/parse.ts";
import { answerOf, type Handback } from "../../turn/handback.ts";
import { closingQuestion } from "./question.ts";
import { afterPrompt, afterTurn, afterWords, isQuestion, namesItem, settle } from "./settle.ts";
import { headlineOf, inProgressOf, owedItems } from "./summary.ts";
import { falseClaimIn, gaveUp, noAnswer, type TestsSeen, toRotate, warningsAt } from "./warnings.ts";

/** "yes", "go on" and a greeting say nothing of what an agent works on. */
const NO_TASK =
  /^(?:(?:y|yes|no|ok(?:ay)?|sure|thanks?|please|go|on|ahead|continue|carry|keep|going|proceed|resume|do|it|now|and|try|again|retry|hi|hello|hey|there|\d+)\b\W*)*$|^\/\S+$/i;
const MAX_ITEMS = 200;
const MAX_DAMAGE = 30;
/** Keeps the ids of our own items apart from those of a report's. */
const FIRST_OWN_ITEM = 100;
const FIRST_HELD_BACK = 300;
const QUESTION_ITEM = 149;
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
  if (place?.name) attention.task = attention.name = oneLine(maskText(place.name));
  if (event.kind === "tool-end" && event.call.tool.kind === "question") {
    attention = withItems(attention, [{ kind: "decision", ...event.call.tool.asked }], step.sequence);
  }
  // A subagent's events never set the phase.
  if (!event.agentId) {
    attention.cwd = event.cwd === after.root ? undefined : event.cwd;
    if (attention.heldBack) attention = afterHeldBack(attention, step);
    if (after.turn.number > before.turn.number) attention.damage = undefined;
    if (event.kind === "prompt") attention = withPrompt(attention, after, at);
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
  { losses, tests, plan, goesOn }: StopFacts,
  now: number,
): AttentionState {
  const { attention, turn, proof, sequence, movedAt } = session;
  if (turn.outcome === "blocked") return { ...attention, heldBack: owedItems(handback.answer) };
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
  const lost = losses.filter(({ reason }) => reason === "loss").map(({ title }) => `${title}.`);
  const hurt = lost.length > 0 ? withDamage(told, "turn.loss", lost) : told;
  const heard = withAnswer(hurt, handback.answer, handback.aboveCard?.report, sequence);
  const isReport = [handback.answer, handback.aboveCard?.report].some((report) => report?.sections.length);
  const isProven = proof.tests !== "failed" && proof.tests !== "unverified";
  const isMended = ({ reason }: OwedItem): boolean =>
    isProven && (reason === "tests-failed" || reason === "tests-unverified");
  const settled = settle(afterTurn(heard, handback.reportDue || isReport, now), isMended, "resolved", now);
  const answered: AttentionState = {
    ...stopStands(turn) && !goesOn ? withQuestion(settled, session, handback, now) : settled,
    headline: (claim ?? asked[0])?.title ?? settled.headline,
  };
  // A prompt may have come while the stop was judged.
  const isDone = stopStands(turn) && attention.phase !== "ended" && movedAt <= now;
  return isDone ? { ...answered, phase: "done", since: now } : answered;
}

/** An answer's closing question, unless an open decision or the guard's code asks it already. */
function withQuestion(
  attention: AttentionState,
  { guard, turn, sequence }: Session,
  { answer }: Handback,
  now: number,
): AttentionState {
  const question = closingQuestion(answer);
  const isAsked = ({ kind, reason, passedOver, raised }: OwedItem): boolean =>
    reason !== "question" && (kind === "decision" ? !passedOver : raised === sequence && !reason);
  const hasCode = guard.interceptions.some((one) => one.turn === turn.number && awaitsGrant(one, now));
  if (!question || hasCode || attention.items.some(isAsked)) return attention;
  const rest = settle(
    attention,
    ({ reason, title }) => reason === "question" && title !== question.title,
    "resolved",
    now,
  );
  return withItems(rest, [{ kind: "decision", reason: "question", ...question }], sequence, QUESTION_ITEM);
}

/** The user's notes have reached the agent, which works on. */
export function afterNotes(attention: AttentionState, notes: string[], now: number): AttentionState {
  // A note was written before the agent asked, so it can only tell of something done.
  const pending = { ...attention, items: attention.items.filter(({ kind }) => kind === "pending") };
  const { items: open } = notes.reduce((left, note) => afterWords(left, note, now), pending);
  const settled = settle(attention, (item) => item.kind === "pending" && !open.includes(item), "answered", now);
  return attention.phase === "done" ? { ...settled, phase: "working", since: now, headline: "" } : settled;
}

export function afterUserStop(attention: AttentionState): AttentionState {
  return withDamage(attention, "turn.stopped", ["You stopped this turn before it had finished."]);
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
  now: number,
): AttentionState {
  const isSettled = ({ paths, reason, raised = 0 }: OwedItem): boolean =>
    paths?.every((path) => restored.has(path)) ??
      (undone && raised >= turn.firstEvent && reason?.startsWith("tests-") === true);
  return { ...settle(attention, isSettled, "resolved", now), undone };
}

/** For an item that the user has answered from outside. If the agent has asked it again already, it stays. */
export function withoutItem(attention: AttentionState, { id, raised }: OwedItem, now: number): AttentionState {
  return settle(attention, (item) => item.id === id && item.raised === raised, "answered", now);
}

/** The name that the session has in its host comes first. */
export function withTask(attention: AttentionState, task: string): AttentionState {
  return { ...attention, task: attention.name ?? oneLine(task) };
}

function afterHeldBack({ heldBack = [], ...attention }: AttentionState, { event, sequence }: Step): AttentionState {
  if (event.kind === "stop") return attention;
  if (["prompt", "interrupt", "session-end"].includes(event.kind)) {
    return withItems(attention, heldBack, sequence, FIRST_HELD_BACK);
  }
  // A card has put the decision to the user.
  const isCard = event.kind === "tool-start" && event.call.tool.kind === "picker";
  return { ...attention, heldBack: heldBack.filter(({ kind }) => !isCard || kind !== "decision") };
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

function withPrompt(attention: AttentionState, { turn }: Session, at: number): AttentionState {
  const prompt = turn.laterPrompts.at(-1) ?? turn.prompt;
  if (grantInPrompt(prompt)) return attention;
  const task = attention.task || (NO_TASK.test(prompt) ? "" : prompt);
  // What the user types into a running turn is no answer to the guard.
  const movedOnAt = turn.laterPrompts.length > 0 || isQuestion(prompt) || namesItem(prompt)
    ? attention.movedOnAt ?? 0
    : turn.promptedAt;
  return { ...afterPrompt(attention, prompt, at), movedOnAt, task, headline: "", undone: undefined };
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
    headline: (report.sections.length === 0 && closingQuestion(report)?.title) || headlineOf(report) ||
      attention.headline,
    undone: undefined,
  };
}

/** Takes the place of the turn's earlier damage of that kind. */
function withDamage(attention: AttentionState, rule: Damage["rule"], messages: string[]): AttentionState {
  const others = attention.damage?.filter((one) => one.rule !== rule) ?? [];
  const damage = [...others, ...messages.slice(0, MAX_DAMAGE).map((message) => ({ rule, message }))];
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
