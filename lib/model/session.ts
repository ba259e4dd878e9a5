import type { AttentionState } from "./attention.ts";
import type { GuardState } from "./guard.ts";
import type { ProofState } from "./proof.ts";
import { newTurn, type OpenCall, stopStands, type Turn, type TurnRecord, type Wait } from "./turn.ts";
import type { WorkspaceState } from "./workspace.ts";

export const SHOW_ENDED_MS = 10 * 60 * 1000;
/** An agent that owes nothing and has been silent for this long leaves the board. */
export const SHOW_SILENT_MS = 3 * 24 * 3600 * 1000;

/** All that we keep about one agent, apart from its files and earlier turns. */
export interface Session extends Readonly<Progress> {
  /** Our own number for the session. Other tables refer to it. */
  readonly key: number;
  readonly host: string;
  readonly id: string;
  /** The git top level of the folder where the session started, else that folder. */
  readonly root: string;
  readonly startedAt: number;
  readonly workspace: Readonly<WorkspaceState>;
  readonly proof: Readonly<ProofState>;
  readonly guard: Readonly<GuardState>;
  readonly attention: Readonly<AttentionState>;
  readonly footer: Readonly<FooterState>;
  /** What the agent is still to be told. */
  readonly queue: readonly Message[];
  /** A fingerprint of the warnings about the config that the user has been given. */
  readonly warned?: string;
  /** The project's config as it was when the user last typed. */
  readonly projectConfig?: ConfigText & { /** What the user has been told of it. */ told?: string };
}

export interface Message {
  /**
   * A `reminder` of the last stop and `news` of what the user did wait for a typed prompt, `context` for any event.
   * A `note` is in the user's own words, and `stop` is their order to end the turn.
   */
  kind: "reminder" | "news" | "context" | "note" | "stop";
  text: string;
  /** An order to stop holds on after the agent has heard it. */
  arrived?: boolean;
}

/** A config file at one moment. */
export interface ConfigText {
  /** Its size and times. Empty when there was none. */
  stamp: string;
  text?: string;
}

/** The slice that `lib/turn` writes. */
export interface Progress {
  turn: Readonly<Turn>;
  calls: readonly OpenCall[];
  waits: readonly Wait[];
  transcript?: string;
  /** The sequence number and the time of the latest event. */
  sequence: number;
  updatedAt: number;
  /** The time of the main agent's latest event. Hooks run side by side, so an older one can still come. */
  movedAt: number;
  /** When each of the host's events last came. */
  fired: Readonly<Record<string, number>>;
}

export interface FooterState {
  /** Of the context window, in percent, when the agent last asked for its footer. */
  contextUsed?: number;
  /** A fingerprint of what the agent has been told of other agents. */
  peersTold?: string;
}

export function newSession(host: string, id: string, root: string, now: number): Omit<Session, "key"> {
  return {
    host,
    id,
    root,
    startedAt: now,
    turn: newTurn(0, "", now, 0),
    calls: [],
    waits: [],
    sequence: 0,
    updatedAt: now,
    movedAt: 0,
    fired: {},
    workspace: { scans: 0, scannedThrough: 0, attributedThrough: 0, trees: {}, commits: [] },
    proof: { tests: "not-needed", openRuns: [], hints: 0, weakened: [] },
    guard: { interceptions: [], openFolders: [] },
    attention: { phase: "idle", since: now, task: "", headline: "", items: [], unfinished: false, warnedOf: [] },
    footer: {},
    queue: [],
  };
}

export function currentTurn({ turn, attention, proof, guard, workspace }: Session): TurnRecord {
  return {
    turn,
    headline: attention.headline,
    tests: proof.tests,
    testsNote: proof.note,
    weakened: proof.weakened,
    damage: attention.damage,
    leftOpen: attention.items.some(({ raised = 0 }) => raised >= turn.firstEvent) || undefined,
    interceptions: guard.interceptions.filter((one) => one.turn === turn.number),
    commits: workspace.commits,
    branches: workspace.branches,
  };
}

/** What an undo or another agent has done to the files since the stop is no part of the turn's own record. */
export function turnAsItEnded(session: Session): TurnRecord {
  const { turn } = session;
  return { ...currentTurn(session), ...stopStands(turn) && !turn.unjudged && turn.endedWith };
}

/** No scan came with a prompt, so the user may have changed files since the last one. */
export function needsBaseline({ turn, workspace, movedAt }: Session): boolean {
  return workspace.noBaseline === true || (stopStands(turn) && movedAt === turn.stoppedAt);
}

/** Until when the board must read this session at all. Stored beside it, so that old ones cost nothing. */
export function listedUntil({ attention, guard, updatedAt }: Omit<Session, "key">): number {
  if (attention.items.length > 0 || attention.unfinished) return Number.MAX_SAFE_INTEGER;
  const isOver = attention.phase === "ended" && !guard.interceptions.some(({ code }) => code);
  return updatedAt + (isOver ? SHOW_ENDED_MS : SHOW_SILENT_MS);
}
