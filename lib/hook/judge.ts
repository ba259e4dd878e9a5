import { recordEvent } from "../session/record.ts";
import type { Session } from "../session/session.ts";
import { messageOf } from "../system/errors.ts";
import { printable } from "../text/printable.ts";
import { decideCard } from "./decide_card.ts";
import { decideStop } from "./decide_stop.ts";
import type { Event } from "./event.ts";
import type { Finding, Gate, GateInput } from "./gate.ts";
import type { Verdict } from "./verdict.ts";

/** A gate's input, with a session that may be changed. It is saved afterwards. */
export type Draft<E extends Event = Event> = GateInput<E> & { session: Session };

/** One of the product's jobs. Its code is loaded only for the events that it acts on. */
export interface Part {
  name: string;
  gate?: Gate;
}

interface Circumstances {
  parts: Part[];
  /** False when the count of blocks cannot be saved. */
  canBlock: boolean;
  /** About the config. */
  warnings: string[];
  /** Our own faults. A part that throws adds to them. */
  troubles: string[];
}

export async function loadParts(event: Event): Promise<Part[]> {
  const isCard = "call" in event && event.call?.tool.kind === "picker";
  const parts: Part[] = [];
  if (event.kind === "session-start" || event.kind === "stop" || isCard) {
    parts.push({ name: "report", gate: (await import("../report/gate.ts")).reportGate });
  }
  return parts;
}

/** Notes the event in the session, asks the gates, and makes one verdict of their findings. */
export function judge(draft: Draft, { parts, canBlock, warnings, troubles }: Circumstances): Verdict {
  const { event } = draft;
  const findings = recordEvent(draft);
  for (const { name, gate } of parts) {
    try {
      findings.push(...gate?.(draft) ?? []);
    } catch (error) {
      troubles.push(`The ${name} check failed and was skipped: ${messageOf(error)}.`);
    }
  }

  const faults = findings.flatMap((finding) => finding.kind === "fault" ? [finding.fault] : []);
  let verdict: Verdict = {};
  if (event.kind === "stop" && !event.agentId) verdict = decideStop({ ...draft, event }, faults, canBlock);
  if (event.kind === "tool-start") verdict = decideCard({ ...draft, event }, faults, canBlock);

  // A warning on every tool call would bury the session.
  const speaksUp = !event.agentId && (event.kind === "session-start" || event.kind === "stop");
  const toUser = signed([
    verdict.toUser,
    ...textsOf(findings, "tell-user"),
    ...speaksUp ? [...warnings, ...troubles] : [],
  ]);
  return {
    decision: verdict.decision && { ...verdict.decision, reason: signed([verdict.decision.reason])! },
    toAgent: signed(textsOf(findings, "tell-agent")),
    toUser: toUser && printable(toUser),
  };
}

function textsOf(findings: Finding[], kind: "tell-agent" | "tell-user"): string[] {
  return findings.flatMap((finding) => finding.kind === kind ? [finding.text] : []);
}

function signed(texts: (string | undefined)[]): string | undefined {
  const text = [...new Set(texts)].filter(Boolean).join("\n");
  return text === "" ? undefined : `handback: ${text}`;
}
