import { fingerprint } from "../base/fingerprint.ts";
import { oneLine } from "../base/printable.ts";
import type { Enforcement, Finding } from "../model/finding.ts";
import type { Session } from "../model/session.ts";
import { stopStands, type Turn } from "../model/turn.ts";
import { BLOCK_OPENING } from "../model/verdict.ts";
import type { Handback } from "./handback.ts";
import { withReminder } from "./queue.ts";

/** Blocks per prompt that the user typed. */
const CAPS = { report: 2, tests: 3, total: 3 } as const;
const MAX_LISTED = 10;

export interface StopDecision {
  outcome: NonNullable<Turn["outcome"]>;
  /** All that was found, the blocking ones first. */
  findings: Finding[];
  /** Those that a gate would send back. */
  enforced: Finding[];
}

/** Turns the findings of both gates into one block, or lets the turn end. */
export function decideStop(turn: Turn, handback: Handback, found: Finding[], enforces: Enforcement): StopDecision {
  const { waiting, cardAnswered, text } = handback;
  const findings = distinct(waiting ? found.filter((finding) => finding.falseClaim) : found);
  const blocking = findings.filter((finding) => finding.blocking);
  // A user who has answered a card is never made to sit through the turn again, except for a false claim.
  const enforced = blocking.filter((finding) => enforces[finding.gate] && (finding.falseClaim || !cardAnswered));
  const outcome = text !== undefined && enforced.some((finding) => hasBudget(turn, finding, text))
    ? "blocked"
    : waiting
    ? "waiting"
    : blocking.length === 0
    ? "clean"
    : enforced.length > 0
    ? "released"
    : "observed";
  return { outcome, findings, enforced };
}

/** The turn once its stop is decided. `scan` is the one that the decision rests on. */
export function afterStop(
  { turn, queue, proof }: Session,
  { text = "", reportDue }: Handback,
  { outcome, findings, enforced }: StopDecision,
  scan: number,
): Pick<Session, "turn" | "queue"> {
  const endedWith = { tests: proof.tests, testsNote: proof.note };
  const decided: Turn = { ...turn, outcome, findings, reportDue, endedWith, unjudged: undefined };
  if (stopStands(decided)) {
    const blocking = findings.filter((finding) => finding.blocking);
    return {
      turn: { ...decided, judgedScan: scan, acted: false, dispatched: false, card: { sentBack: false } },
      queue: withReminder(queue, blocking.length > 0 ? reminderOf(blocking) : undefined),
    };
  }
  if (outcome === "waiting") return { turn: decided, queue };
  const gates = new Set(enforced.filter((finding) => hasBudget(turn, finding, text)).map(({ gate }) => gate));
  const { report, tests, total } = turn.blocks;
  return {
    turn: {
      ...decided,
      blocks: {
        report: report + Number(gates.has("report")),
        tests: tests + Number(gates.has("tests")),
        total: total + 1,
      },
      blockCount: turn.blockCount + 1,
      sentBack: [...turn.sentBack ?? [], enforced.map(({ rule, message }) => ({ rule, message }))].slice(-MAX_LISTED),
      blockedAnswers: [
        ...turn.blockedAnswers,
        ...gates.has("report") ? [fingerprint(text)] : [],
        ...enforced.flatMap(({ about }) => about ?? []),
      ],
    },
    queue,
  };
}

/** A faulty card goes back once, before the user sees it. The next one is shown as it is. */
export function decideCard(turn: Turn, findings: Finding[]): { turn: Turn; reason?: string } {
  if (findings.length === 0 || turn.card.sentBack) return { turn };
  const list = findings.map(({ message }) => `- ${message}`).join("\n");
  return {
    turn: { ...turn, card: { ...turn.card, sentBack: true } },
    reason: `The user has not seen this card. Mend it and ask again:\n${list}`,
  };
}

export function blockReason({ findings }: StopDecision): string {
  return [
    BLOCK_OPENING,
    ...findings.map(({ line, message, blocking }) =>
      `- ${blocking ? "" : "Note: "}${line ? `Line ${line}: ` : ""}${message}`
    ),
    "Then send your whole answer again, not just the fix: the user may see only your last message.",
  ].join("\n");
}

export function releaseWarning({ enforced }: StopDecision): string {
  const rules = rulesOf(enforced).join(", ");
  return `The turn ended with faults that the agent did not mend (${rules}). \`handback show\` has every answer.`;
}

export function rulesOf(findings: Finding[]): string[] {
  return [...new Set(findings.map(({ rule }) => rule))];
}

function hasBudget({ blocks, blockedAnswers }: Turn, { gate, falseClaim, about }: Finding, answer: string): boolean {
  const repeated = about
    ? blockedAnswers.includes(about)
    : gate === "report" && !falseClaim && blockedAnswers.includes(fingerprint(answer));
  return !repeated && blocks[gate] < CAPS[gate] && blocks.total < CAPS.total;
}

/** One finding per message, blocking ones first, and few enough to read. */
function distinct(findings: Finding[]): Finding[] {
  const byMessage = new Map<string, Finding>();
  for (const finding of findings) if (!byMessage.has(finding.message)) byMessage.set(finding.message, finding);
  return [...byMessage.values()].sort((a, b) => Number(b.blocking) - Number(a.blocking)).slice(0, MAX_LISTED);
}

function reminderOf(findings: Finding[]): string {
  const list = findings.slice(0, 2).map(({ message }) => oneLine(message, 320)).join(" ");
  return `A reminder from your last turn, for this one; do not resend your last answer. ${list}`;
}
