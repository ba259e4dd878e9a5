import { isAbsolute, relative } from "node:path";
import type { EventOf } from "../hook/event.ts";
import type { Finding } from "../hook/gate.ts";
import type { Draft } from "../hook/judge.ts";
import { effectOf } from "../shell/effect.ts";
import { oneLine } from "../text/printable.ts";
import { newTurn, type Session } from "./session.ts";

/** Keeps the session's turn up to date. Returns what the last turn left to be said. */
export function recordEvent(draft: Draft): Finding[] {
  const { event, session, now } = draft;
  session.updatedAt = now;
  if (!event.agentId) session.transcript = event.transcript ?? session.transcript;
  if (event.kind === "prompt" && !event.agentId) return startTurn(session, event.text, now);
  const script = draft.facts.script();
  if (script && effectOf(script) !== "none") noteChange(session);
  if (event.kind === "tool-end") recordResult(session, event);
  return [];
}

function startTurn(session: Session, prompt: string, now: number): Finding[] {
  const { turn: last, reminder } = session;
  session.turn = newTurn(last.number + 1, oneLine(prompt), now);
  // An agent that was waiting for background work still owes its report.
  session.turn.reportDue = last.outcome === "waiting" && last.reportDue;
  session.reminder = undefined;
  return reminder ? [{ kind: "tell-agent", text: reminder }] : [];
}

function recordResult(session: Session, { call: { id, tool }, result }: EventOf<"tool-end">): void {
  const { turn } = session;
  if (result.status === "running") noteChange(session);
  if (result.status !== "ok") return;
  if (tool.kind === "picker" && id === turn.card.callId) turn.card.answered = true;
  if (tool.kind === "other" && tool.acts) noteChange(session);
  if (tool.kind === "edit") {
    const inside = tool.paths.map((path) => relative(session.root, path)).filter((p) =>
      !p.startsWith("..") && !isAbsolute(p)
    );
    turn.changed = [...new Set([...turn.changed, ...inside])];
    if (inside.length > 0) noteChange(session);
  }
}

function noteChange({ turn }: Session): void {
  turn.reportDue = true;
  turn.card = { sentBack: turn.card.sentBack, callId: turn.card.callId, answered: false };
}
