import { basename } from "node:path";
import { decideHarm } from "../features/guard/decide.ts";
import { messageOf } from "../base/errors.ts";
import { oneLine, printable } from "../base/printable.ts";
import { decideCard } from "./decide_card.ts";
import { decideStop } from "./decide_stop.ts";
import type { Finding } from "./gate.ts";
import type { Draft, Part } from "./part.ts";
import { SIGNATURE, type Verdict } from "../model/verdict.ts";

const MAX_UNSAID = 5;

export interface Circumstances {
  parts: Part[];
  /** False when the count of blocks cannot be saved. */
  canBlock: boolean;
  /** About the config. */
  warnings: string[];
  /** Our own faults. A part that throws adds to them. */
  troubles: Set<string>;
}

/** Notes the event, asks the gates, and makes one verdict of their findings. */
export function judge(draft: Draft, { parts, canBlock, warnings, troubles }: Circumstances): Verdict {
  const { event } = draft;
  const failed = new Set<Part>();
  // A part that fails sits the rest out, so that it never blocks on half a record, and the others go on.
  const step = (run: (part: Part) => Finding[] | void): Finding[] =>
    parts.flatMap((part) => {
      try {
        return failed.has(part) ? [] : run(part) ?? [];
      } catch (error) {
        failed.add(part);
        troubles.add(`The ${part.name} check failed and was skipped: ${messageOf(error)}.`);
        return [];
      }
    });

  step((part) => part.record?.(draft));
  const found = step((part) => part.gate?.(draft));
  const verdict = decide(draft, found, canBlock);
  const findings = [...found, ...step((part) => part.settle?.(draft, verdict))];

  // A warning on every tool call would bury the session.
  const speaksUp = !event.agentId && (event.kind === "session-start" || event.kind === "stop");
  const toUser = signed([
    verdict.toUser,
    ...textsOf(findings, "tell-user"),
    ...speaksUp ? [...warnings, ...troubles] : [],
  ]);
  const alert = findings.find((finding) => finding.kind === "alert");
  return {
    decision: verdict.decision && { ...verdict.decision, reason: printable(signed([verdict.decision.reason])!) },
    toAgent: signed(whenHeard(draft, textsOf(findings, "tell-agent"))),
    toUser: toUser && printable(toUser),
    cardNote: signed(textsOf(findings, "card-note")),
    alert: alert && draft.config.notify !== "off"
      ? {
        title: oneLine(`${basename(draft.session.root)}: ${alert.state}`, 80),
        body: oneLine(alert.text || draft.session.presence.task),
      }
      : undefined,
  };
}

function decide(draft: Draft, findings: Finding[], canBlock: boolean): Verdict {
  const { event } = draft;
  const faults = findings.flatMap((finding) => finding.kind === "fault" ? [finding.fault] : []);
  if (event.kind === "stop" && !event.agentId) return decideStop({ ...draft, event }, faults, canBlock);
  if (event.kind !== "tool-start") return {};
  const harms = findings.flatMap((finding) => finding.kind === "harm" ? [finding.harm] : []);
  return harms.length > 0
    ? decideHarm({ ...draft, event }, harms, canBlock)
    : decideCard({ ...draft, event }, faults, canBlock);
}

/** Some hosts pass context on only at some events. Until one of those, it waits in the session. */
function whenHeard({ session, facts, event }: Draft, texts: string[]): string[] {
  if (event.agentId || (texts.length === 0 && !session.unsaid)) return texts;
  const all = [...new Set([...session.unsaid ?? [], ...texts])].slice(-MAX_UNSAID);
  session.unsaid = facts.capabilities().dropsContext ? all : undefined;
  return session.unsaid ? [] : all;
}

function textsOf(findings: Finding[], kind: "tell-agent" | "tell-user" | "card-note"): string[] {
  return findings.flatMap((finding) => finding.kind === kind ? [finding.text] : []);
}

function signed(texts: (string | undefined)[]): string | undefined {
  const text = [...new Set(texts)].filter(Boolean).join("\n");
  return text === "" ? undefined : SIGNATURE + text;
}
