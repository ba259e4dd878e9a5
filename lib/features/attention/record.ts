// Follows an agent from working to waiting to done.
import { oneLine } from "../../base/printable.ts";
import type { AttentionState, OwedItem } from "../../model/attention.ts";
import { grantInPrompt } from "../../model/guard.ts";
import type { Step } from "../../model/occurrence.ts";
import type { Session } from "../../model/session.ts";
import { itemId, stopStands } from "../../model/turn.ts";
import { parseReport, type Report, sectionOf } from "../../turn/answer/parse.ts";
import { answerOf, type Handback } from "../../turn/handback.ts";
import { headlineOf, owedItems } from "./summary.ts";

/** "yes" and "now commit it" go on with the task before them. */
const FOLLOW_UP = /^(?:y|yes|no|ok(?:ay)?|sure|thanks?|go|continue|proceed|do it|now|and|again|retry|\d)\b.{0,20}$/i;
const MAX_ITEMS = 12;
/** Keeps the ids of our own items apart from those of a report's. */
const FIRST_OWN_ITEM = 100;

/** `before` and `after` are the session around the turn's own record of the step. */
export function recordInAttention(before: Session, after: Session, step: Step): AttentionState {
  const { event, at, timing, place } = step;
  let attention: AttentionState = { ...before.attention, ...place };
  if (event.kind === "tool-end" && event.call.tool.kind === "question") {
    attention = withItems(attention, [{ kind: "decision", ...event.call.tool.asked }], step.sequence);
  }
  // A subagent's events never set the phase.
  if (!event.agentId) {
    if (event.kind === "prompt") attention = withPrompt(attention, after);
    if (event.kind === "stop" && step.deferred) {
      attention = withAnswer(attention, parseReport(answerOf(event, before.turn) ?? ""), undefined, step.sequence);
    }
    if (event.kind === "interrupt" && event.error) attention.headline = `The host gave up: ${oneLine(event.error)}`;
    if (timing !== "late") attention.phase = phaseAfter(after, step) ?? attention.phase;
  }
  const shown = ({ waits }: Session, { phase }: AttentionState): string => waits.length > 0 ? "waiting" : phase;
  return shown(after, attention) === shown(before, before.attention) ? attention : { ...attention, since: at };
}

/** For a stop that has been decided. */
export function attentionAfterStop(
  session: Session,
  handback: Handback,
  found: Omit<OwedItem, "id">[],
  now: number,
): AttentionState {
  const { attention, turn, sequence, movedAt } = session;
  if (turn.outcome === "blocked") return attention;
  const told = withItems(attention, found, sequence, FIRST_OWN_ITEM);
  const answered = withAnswer(told, handback.answer, handback.aboveCard?.report, sequence);
  // A prompt may have come while the stop was judged.
  const isDone = stopStands(turn) && attention.phase !== "ended" && movedAt <= now;
  return isDone ? { ...answered, phase: "done", since: now } : answered;
}

/** A loss is settled once its files are back. */
export function afterUndo(attention: AttentionState, restored: ReadonlySet<string>): AttentionState {
  return { ...attention, items: attention.items.filter(({ paths }) => !paths?.every((path) => restored.has(path))) };
}

/** For an item that the user has answered from outside. */
export function withoutItem(attention: AttentionState, id: string): AttentionState {
  return { ...attention, items: attention.items.filter((item) => item.id !== id) };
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
  const task = attention.task === "" || !FOLLOW_UP.test(prompt) ? prompt : attention.task;
  // The user has answered this agent.
  return { ...attention, task, items: attention.items.filter(({ reason }) => reason), unfinished: false, headline: "" };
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
  return {
    ...withItems(attention, items, sequence),
    unfinished: report.sections.length > 0 ? sectionOf(report, "IN PROGRESS") !== undefined : attention.unfinished,
    headline: headlineOf(report) || attention.headline,
  };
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
    return { ...item, id: known?.id ?? itemId(sequence, first + index) };
  });
  const kept = attention.items.filter(({ id }) => !items.some((item) => item.id === id));
  return { ...attention, items: [...kept, ...items].slice(-MAX_ITEMS) };
}
