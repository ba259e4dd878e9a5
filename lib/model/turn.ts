import type { Finding } from "./finding.ts";
import type { Interception } from "./guard.ts";
import type { TestState } from "./proof.ts";
import type { Commit, Version } from "./workspace.ts";

/** From a typed prompt to a stop that stands. */
export interface Turn {
  number: number;
  startedAt: number;
  /** With secrets masked, as are the later ones. */
  prompt: string;
  /** When the user last typed. */
  promptedAt: number;
  /** Typed while the turn was going on. */
  laterPrompts: string[];
  /** The sequence number of its prompt. */
  firstEvent: number;
  /** The last scan before the turn began. */
  firstScan: number;
  /** The changes up to this scan have been answered for, at a stop that stood. */
  judgedScan: number;
  /** Something has changed since the last stop that stood. */
  reportDue: boolean;
  /** Part of that is outside the files: a commit, a deploy, a container. */
  acted: boolean;
  pushed: boolean;
  /** It started work in the background. */
  dispatched: boolean;
  /** Those of its background tasks that will end by themselves, and so wake the agent. */
  jobs?: { taskId: string; label?: string; at?: number }[];
  /** From when to when its latest dialogs, and questions that were answered from outside, waited for the user. */
  waited?: [from: number, to: number][];
  /** Since the user last typed. */
  blocks: { report: number; tests: number; total: number };
  /** In the whole turn. */
  blockCount: number;
  /** Why, for the latest of those blocks. */
  sentBack?: Pick<Finding, "rule" | "message">[][];
  /** Fingerprints of the answers that were sent back, and of the changes that they were sent back for. */
  blockedAnswers: string[];
  /** What the agent said last, until its stop or its next call. */
  words?: string;
  /** How much of a joined answer has been judged already. */
  heard?: { length: number; mark: string };
  card: CardState;
  /** How the latest stop went. `waiting`: background work will wake the agent. */
  outcome?: "clean" | "blocked" | "observed" | "released" | "waiting";
  /** When that stop came. */
  stoppedAt?: number;
  /** The test state at that stop. */
  endedWith?: Pick<TurnRecord, "tests" | "testsNote">;
  /** The store was unusable at that stop, so what the turn owes is still owed. */
  unjudged?: boolean;
  findings: Finding[];
}

export interface CardState {
  /** The card that the agent is trying to show has been sent back once. */
  sentBack: boolean;
  /** The picker call that was last shown. */
  callId?: string;
  /** The last scan before the user answered it, as long as nothing has changed since. */
  answeredAtScan?: number;
}

/** A tool call that has started and not ended. */
export interface OpenCall {
  callId: string;
  agentId?: string;
  /** Matches it to a permission request, which comes with no id. */
  mark: string;
  /** The sequence number of its start. */
  started: number;
  /** When that was, and the call in a few words. */
  at?: number;
  label?: string;
  /** It is a job that ends by itself, even in the background. */
  ends?: boolean;
  /** It may write files while it runs. */
  writes?: boolean;
  acts?: boolean;
  pushes?: boolean;
  /** How the files that it names stood at its start. */
  versions?: Version[];
  /** When the user was asked whether it may run. */
  askedAt?: number;
  /** The host reports its end if it runs. */
  reportsEnd?: boolean;
  /** Its agent has started another call since, so it may have been refused. */
  overtaken?: boolean;
}

/** An agent, or one of its subagents, that cannot go on until the user acts. */
export interface Wait {
  /** It stays the same for as long as the wait lasts, and is never used again. */
  id: string;
  agentId?: string;
  /** The call that waits, where that can be told. */
  callId?: string;
  kind: "permission" | "decision";
  title: string;
  /** For a call, all that it would do, unless `cut` is set. */
  detail: string;
  cut?: boolean;
  /** Tells the exact call from any other. A wait that the host tells of only in words has none. */
  request?: string;
  /** Those of a card. */
  questions?: { options: string[]; multiSelect: boolean }[];
  at: number;
}

/** What went wrong in a turn and is no finding: a BROKEN item, a loss, the host's error or the user's stop. */
export interface Damage {
  rule: "report.broken" | "turn.loss" | "turn.error" | "turn.stopped";
  message: string;
}

/** A turn with what the features made of it. This is what is kept of an earlier one. */
export interface TurnRecord {
  turn: Turn;
  headline: string;
  tests: TestState;
  testsNote?: string;
  weakened: string[];
  damage?: Damage[];
  /** It left something in the inbox. */
  leftOpen?: boolean;
  interceptions: Interception[];
  commits: Commit[];
  /** The branch of each work tree when the turn last worked there. */
  branches?: Record<string, string>;
}

export function newTurn(number: number, prompt: string, now: number, scan: number, firstEvent = 0): Turn {
  return {
    number,
    startedAt: now,
    prompt,
    promptedAt: now,
    laterPrompts: [],
    firstEvent,
    firstScan: scan,
    judgedScan: scan,
    reportDue: false,
    acted: false,
    pushed: false,
    dispatched: false,
    blocks: { report: 0, tests: 0, total: 0 },
    blockCount: 0,
    blockedAnswers: [],
    card: { sentBack: false },
    findings: [],
  };
}

/** Whether the turn's latest stop was let through. */
export function stopStands({ outcome }: Pick<Turn, "outcome">): boolean {
  return outcome === "clean" || outcome === "observed" || outcome === "released";
}

/** A short id for a wait or an inbox item, from the sequence number of the event that brought it. */
export function itemId(sequence: number, index = 0): string {
  return `${sequence.toString(36)}-${index + 1}`;
}
