import type { EventOf, ToolCall } from "../model/event.ts";
import type { Finding } from "../hook/gate.ts";
import type { Draft, Part } from "../hook/part.ts";
import type { Verdict } from "../model/verdict.ts";
import { addCall, endCall } from "../store/calls.ts";
import { addHolds } from "../store/holds.ts";
import { isWithin } from "../base/within.ts";
import { fingerprint } from "../base/fingerprint.ts";
import { maskSecrets } from "../base/secrets.ts";
import { oneLine } from "../base/printable.ts";
import { callMark, newTurn, type OpenCall, type Session, stopStands, type Turn } from "./session.ts";

const MAX_OPEN_CALLS = 50;

/** Keeps the turn and the open calls up to date. */
export const sessionPart: Part = { name: "session", record, settle };

function record(draft: Draft): void {
  const { event, session, now } = draft;
  if (event.kind === "tool-end") recordEnd({ ...draft, event });
  // A call that was refused or interrupted reports no end.
  if (["prompt", "stop", "interrupt", "subagent-stop"].includes(event.kind)) {
    close(draft, (call) => call.agentId === event.agentId);
  }
  if (event.kind === "session-end") close(draft, () => true);
  session.updatedAt = session.fired[event.name] = now;
  if (event.agentId) return;

  session.transcript = event.transcript ?? session.transcript;
  if (event.kind === "prompt") startTurn(session, event.text, now);
  const { turn } = session;
  if (event.kind === "words") turn.words = event.text;
  if (event.kind === "tool-start" || event.kind === "stop") turn.words = undefined;
  if (event.kind === "stop") {
    turn.heard = event.allSaid === undefined
      ? undefined
      : { length: event.allSaid.length, mark: fingerprint(event.allSaid) };
    turn.reportDue = turn.acted || (turn.dispatched && event.background.length > 0);
  }
}

function settle(draft: Draft, verdict: Verdict): Finding[] {
  const { event, session, now } = draft;
  if (event.kind === "tool-start" && verdict.decision?.kind !== "deny") open(draft, event.call, now);
  if (event.agentId) return [];
  if (event.kind === "stop" && stopStands(session.turn)) {
    Object.assign(session.turn, { acted: false, dispatched: false, card: { sentBack: false } } satisfies Partial<Turn>);
  }
  const { reminder } = session;
  if (event.kind !== "prompt" || !reminder) return [];
  session.reminder = undefined;
  return [{ kind: "tell-agent", text: reminder }];
}

function startTurn(session: Session, prompt: string, now: number): void {
  const last = session.turn;
  session.turn = newTurn(last.number + 1, oneLine(maskSecrets(prompt.slice(0, 2000))), now);
  if (last.outcome === "waiting") {
    Object.assign(session.turn, { carriesOver: true, acted: last.acted, pushed: last.pushed });
  }
}

function open({ event, session, facts, key, onSave }: Draft, toolCall: ToolCall, startedAt: number): OpenCall {
  const callId = toolCall.id;
  const footprint = facts.footprint();
  const call: OpenCall = {
    callId,
    agentId: event.agentId,
    mark: callMark(toolCall),
    startedAt,
    acts: footprint?.acts,
    pushes: footprint?.pushes,
  };
  // An edit is stored at its end, and only if it worked, so its footprint waits for that event.
  if (footprint?.kind === "edit") return call;
  if (footprint) {
    call.stored = true;
    onSave((store) => addCall(store, { session: key, id: callId, startedAt, ...footprint }));
  }
  session.calls = [...session.calls.slice(1 - MAX_OPEN_CALLS), call];
  return call;
}

function close({ session, key, now, onSave }: Draft, which: (call: OpenCall) => boolean): void {
  for (const { callId, startedAt, stored } of session.calls.filter(which)) {
    if (stored) onSave((store) => endCall(store, key, callId, startedAt, now));
  }
  session.calls = session.calls.filter((call) => !which(call));
}

function recordEnd(draft: Draft<EventOf<"tool-end">>): void {
  const { event: { call: { id, tool }, result: { status } }, session, facts, key, now } = draft;
  const { turn } = session;
  const call = session.calls.find(({ callId }) => callId === id) ??
    open(draft, draft.event.call, Math.min(session.updatedAt, now));
  close(draft, (other) => other === call);
  if (status === "interrupted" || (status === "failed" && tool.kind !== "shell")) return;

  const footprint = facts.footprint();
  if (footprint?.kind === "edit") {
    draft.onSave((store) => {
      addCall(store, { session: key, id, startedAt: now, endedAt: now, ...footprint });
      addHolds(store, key, footprint.paths.filter((path) => footprint.trees.some((tree) => isWithin(path, tree))));
    });
  }
  if (tool.kind === "picker" && id === turn.card.callId) turn.card.answeredAt = now;
  if (status === "running") turn.dispatched = true;
  if (call.pushes && status === "ok") turn.pushed = true;
  if (call.acts || (tool.kind === "other" && tool.acts)) {
    turn.acted = true;
    turn.card.answeredAt = undefined;
  }
}
