import { isWaiting, type Turn } from "../session/session.ts";
import { fingerprint } from "../base/fingerprint.ts";
import { oneLine } from "../base/printable.ts";
import { enforces } from "./enforces.ts";
import type { EventOf } from "../model/event.ts";
import type { Fault, StopGate } from "./gate.ts";
import type { Draft } from "./part.ts";
import { BLOCK_OPENING, type Verdict } from "../model/verdict.ts";

/** Blocks per prompt that the user typed. */
const CAPS = { report: 2, tests: 3, total: 3 } as const;
const MAX_LISTED = 10;

type StopDraft = Draft<EventOf<"stop">>;

/** Turns the faults of both gates into one block, or lets the turn end and records how it stands. */
export function decideStop(draft: StopDraft, found: Fault[], canBlock: boolean): Verdict {
  const { event, session } = draft;
  const { turn } = session;
  const waiting = isWaiting(event, session);
  const faults = distinct(waiting ? found.filter((fault) => fault.falseClaim) : found);
  turn.faults = faults;

  const blocking = faults.filter((fault) => fault.blocking);
  // A user who has answered a card is never made to sit through the turn again, except for a false claim.
  const enforced = blocking.filter((fault) =>
    enforces(draft, fault.gate) && (fault.falseClaim || !turn.card.answeredAt)
  );
  const answer = fingerprint(event.answer ?? "");
  const gates = new Set(enforced.filter((fault) => hasBudget(turn, fault, answer)).map((fault) => fault.gate));

  if (canBlock && gates.size > 0 && event.answer !== undefined) {
    countBlock(turn, gates, answer);
    logFaults(draft, "block", "Sent back", enforced);
    return { decision: { kind: "block", reason: blockReason(faults) } };
  }
  if (waiting) {
    turn.outcome = "waiting";
    return {};
  }
  turn.outcome = blocking.length === 0 ? "clean" : enforced.length > 0 ? "released" : "observed";
  session.reminder = blocking.length > 0 ? reminderOf(blocking) : undefined;
  if (turn.outcome !== "released" || !canBlock) return {};
  logFaults(draft, "release", "Released at the cap", enforced);
  return { toUser: releaseWarning(enforced) };
}

function logFaults(draft: StopDraft, kind: "block" | "release", verb: string, faults: Fault[]): void {
  const rules = rulesOf(faults);
  draft.log({ kind, summary: `${verb}: ${rules.join(", ")}`, detail: { turn: draft.session.turn.number, rules } });
}

function rulesOf(faults: Fault[]): string[] {
  return [...new Set(faults.map(({ rule }) => rule))];
}

function hasBudget(turn: Turn, fault: Fault, answer: string): boolean {
  const repeated = fault.gate === "report" && !fault.falseClaim && turn.blockedAnswers.includes(answer);
  return !repeated && turn.blocks[fault.gate] < CAPS[fault.gate] && turn.blocks.total < CAPS.total;
}

function countBlock(turn: Turn, gates: Set<StopGate>, answer: string): void {
  for (const gate of gates) turn.blocks[gate]++;
  turn.blocks.total++;
  if (gates.has("report")) turn.blockedAnswers.push(answer);
  turn.outcome = "blocked";
}

/** One fault per message, blocking ones first, and few enough to read. */
function distinct(faults: Fault[]): Fault[] {
  const byMessage = new Map<string, Fault>();
  for (const fault of faults) if (!byMessage.has(fault.message)) byMessage.set(fault.message, fault);
  return [...byMessage.values()].sort((a, b) => Number(b.blocking) - Number(a.blocking)).slice(0, MAX_LISTED);
}

function blockReason(faults: Fault[]): string {
  return [
    BLOCK_OPENING,
    ...faults.map(({ line, message, blocking }) =>
      `- ${blocking ? "" : "Note: "}${line ? `Line ${line}: ` : ""}${message}`
    ),
    "Then send your whole answer again, not just the fix: the user may see only your last message.",
  ].join("\n");
}

function reminderOf(faults: Fault[]): string {
  const list = faults.slice(0, 2).map(({ message }) => oneLine(message, 320)).join(" ");
  return `A reminder from your last turn, for this one; do not resend your last answer. ${list}`;
}

function releaseWarning(faults: Fault[]): string {
  const rules = rulesOf(faults).join(", ");
  return `The turn ended with faults that the agent did not mend (${rules}). \`handback show\` has every answer.`;
}
