// Keeps the turn, its calls and its waits up to date. Nothing else writes them.
import { basename } from "node:path";
import { fingerprint } from "../base/fingerprint.ts";
import { oneLine } from "../base/printable.ts";
import { maskSecrets } from "../base/secrets.ts";
import type { EventOf } from "../model/event.ts";
import { grantInPrompt } from "../model/guard.ts";
import type { Occurrence, Step } from "../model/occurrence.ts";
import type { Progress, Session } from "../model/session.ts";
import { newTurn, type OpenCall, stopStands, type Turn } from "../model/turn.ts";
import { afterWaits, waitsAfter } from "./waits.ts";

const MAX_OPEN_CALLS = 200;
const MAX_JOBS = 20;
const MAX_LATER_PROMPTS = 20;
/** Two hooks that run side by side can be recorded this far out of step. */
const CLOCK_SLACK_MS = 2000;

export function timingOf({ updatedAt, movedAt }: Session, { at, delay }: Occurrence): Step["timing"] {
  return at + delay < updatedAt - CLOCK_SLACK_MS ? "clock-stepped" : at < movedAt ? "late" : "in-order";
}

export function recordProgress(session: Session, step: Step): Progress {
  const { event, at, sequence, timing } = step;
  const calls = callsAfter(session, step);
  const waits = waitsAfter(session, calls, step);
  const turn = turnAfter(session, step);
  // A call's own time is no part of the wait before it.
  const answeredAt = at - (event.kind === "tool-end" ? event.result.durationMs ?? 0 : 0);
  const isMain = !event.agentId;
  return {
    turn: waits.length === 0 && turn.number === session.turn.number
      ? afterWaits(turn, session.waits, answeredAt)
      : turn,
    calls,
    waits,
    transcript: (isMain ? event.transcript : undefined) ?? session.transcript,
    sequence,
    updatedAt: timing === "clock-stepped" ? at : Math.max(at, session.updatedAt),
    movedAt: timing === "clock-stepped" || (isMain && timing === "in-order") ? at : session.movedAt,
    fired: { ...session.fired, [event.name]: at },
  };
}

function callsAfter(
  { calls, turn, waits }: Session,
  { event, footprint, sequence, denied, asked, at, job }: Step,
): readonly OpenCall[] {
  switch (event.kind) {
    case "tool-start": {
      if (denied) return calls;
      const { id: callId, mark } = event.call;
      const { kind, acts, pushes, versions } = footprint ?? {};
      const writes = kind !== undefined && kind !== "edit";
      const call: OpenCall = {
        callId,
        agentId: event.agentId,
        mark,
        started: sequence,
        at,
        label: job?.label ??
          [event.call.name, ...kind === "edit" ? footprint!.paths.slice(0, 1).map((path) => basename(path)) : []].join(
            " ",
          ),
        ends: job?.ends,
        writes,
        acts,
        pushes,
        versions,
        reportsEnd: event.reportsEnd,
        askedAt: asked ? at : undefined,
      };
      const earlier = calls.slice(1 - MAX_OPEN_CALLS)
        .map((one) => one.agentId === event.agentId && !one.overtaken ? { ...one, overtaken: true } : one);
      return [...earlier, call];
    }
    case "wait": {
      const own = calls.filter(({ agentId }) => agentId === event.agentId);
      const named = own.findLast(({ mark }) => mark === event.call?.mark);
      // A host may tell of one dialog twice, the second time in words alone.
      const waiting = named ? [named] : waits.length > 0 && !event.call ? [] : own;
      return calls.map((one) => waiting.includes(one) && one.askedAt === undefined ? { ...one, askedAt: at } : one);
    }
    case "tool-end": {
      const ended = calls.findLast(({ callId }) => callId === event.call.id);
      return calls.filter((call) => call !== ended);
    }
    case "prompt":
      // A call goes on while the user types, unless it was waiting for them.
      return calls.filter(({ agentId, callId }) =>
        agentId !== event.agentId || (!isOver(turn) && !waits.some((wait) => wait.callId === callId))
      );
    // A call that was refused or interrupted reports no end.
    case "stop":
    case "interrupt":
    case "subagent-stop":
      return calls.filter((call) => call.agentId !== event.agentId);
    case "session-start":
      return event.cause === "resumed" ? [] : calls;
    case "session-end":
      return [];
    default:
      return calls;
  }
}

function turnAfter(session: Session, step: Step): Turn {
  const { turn } = session;
  const { event } = step;
  if (event.kind === "tool-end") return afterCall(session, event, step);
  if (event.agentId) return turn;
  switch (event.kind) {
    case "prompt":
      return afterPrompt(session, event.masked ?? event.text, step);
    case "words":
      return { ...turn, words: event.text };
    case "tool-start": {
      const isCard = event.call.tool.kind === "picker" && !step.denied;
      return { ...turn, words: undefined, ...isCard && { card: { sentBack: false, callId: event.call.id } } };
    }
    case "stop": {
      const { allSaid } = event;
      const heard = allSaid === undefined ? undefined : { length: allSaid.length, mark: fingerprint(allSaid) };
      return {
        ...turn,
        words: undefined,
        heard,
        jobs: turn.jobs?.filter(({ taskId }) => event.background.some(({ id }) => id === taskId)),
        stoppedAt: step.at,
        ...step.deferred && { outcome: "observed", unjudged: true },
      };
    }
    default:
      return turn;
  }
}

/** Whether a new prompt would begin a new turn. */
function isOver(turn: Turn): boolean {
  return turn.number === 0 || (stopStands(turn) && !turn.unjudged);
}

/** The number of the turn that a prompt would belong to now. */
export function nextPromptTurn(turn: Turn): number {
  return turn.number + Number(isOver(turn));
}

/** A note belongs to the turn as a prompt typed into it does. One that comes `atStop` keeps the turn going. */
export function withNotes(turn: Turn, notes: string[], atStop: boolean): Turn {
  const laterPrompts = [...turn.laterPrompts, ...notes.map((note) => oneLine(note))].slice(-MAX_LATER_PROMPTS);
  if (!atStop || turn.outcome === "blocked") return { ...turn, laterPrompts };
  return { ...turn, laterPrompts, outcome: undefined, blocks: { report: 0, tests: 0, total: 0 }, blockedAnswers: [] };
}

function afterPrompt({ turn, workspace }: Session, text: string, { at, sequence }: Step): Turn {
  const prompt = oneLine(maskSecrets(text.slice(0, 2000)));
  const grants = turn.number > 0 && grantInPrompt(text) !== undefined;
  if (isOver(turn) && !grants) return newTurn(turn.number + 1, prompt, at, workspace.scans, sequence);
  return {
    ...turn,
    promptedAt: at,
    laterPrompts: [...turn.laterPrompts.slice(1 - MAX_LATER_PROMPTS), prompt],
    // The stop before a grant only asked for it, so the turn still owes all that it changed.
    judgedScan: grants ? turn.firstScan : turn.judgedScan,
    blocks: { report: 0, tests: 0, total: 0 },
    blockedAnswers: [],
    card: { sentBack: false },
    heard: undefined,
    outcome: undefined,
    unjudged: undefined,
  };
}

function afterCall({ turn, calls, workspace }: Session, { call, result }: EventOf<"tool-end">, step: Step): Turn {
  const { status } = result;
  if (status === "interrupted" || (status === "failed" && call.tool.kind !== "shell")) return turn;
  const open = calls.findLast(({ callId }) => callId === call.id);
  const acts = open?.acts || step.footprint?.acts || ("acts" in call.tool && call.tool.acts === true);
  const isAnswered = call.tool.kind === "picker" && call.id === turn.card.callId;
  return {
    ...turn,
    ...status === "running" && result.taskId && open?.ends &&
      { jobs: [...turn.jobs?.slice(1 - MAX_JOBS) ?? [], { taskId: result.taskId, label: open.label, at: open.at }] },
    dispatched: turn.dispatched || status === "running",
    pushed: turn.pushed || (open?.pushes === true && status === "ok"),
    acted: turn.acted || acts,
    card: { ...turn.card, answeredAtScan: acts ? undefined : isAnswered ? workspace.scans : turn.card.answeredAtScan },
  };
}
