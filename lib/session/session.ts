import { newPresence, type Presence } from "../features/attention/presence.ts";
import { fingerprint } from "../base/fingerprint.ts";
import type { Interception } from "../features/guard/grants.ts";
import type { EventOf, ToolCall, ToolResult } from "../model/event.ts";
import type { Fault } from "../hook/gate.ts";
import type { TestRun } from "../features/proof/runs/recognise.ts";

export type TestState = "passed" | "partial" | "failed" | "unverified" | "not-needed";

/** All that we keep about one agent, saved as one JSON document. It is read on every event, so it stays small. */
export interface Session {
  host: string;
  id: string;
  /** The git top level of the folder where the session started, else that folder. */
  root: string;
  transcript?: string;
  startedAt: number;
  updatedAt: number;
  turn: Turn;
  /** Tool calls that have started and not ended. */
  calls: OpenCall[];
  /** Test runs whose result is not in yet. They can outlive their call. */
  runs: OpenRun[];
  /** The guard's latest stops. */
  stops: Interception[];
  /** Folders outside the project that the user has opened to this session. */
  openFolders: string[];
  /** As of the last look at the files. */
  tests: TestState;
  /** Why the state is not `passed`, and what to run. */
  testsNote?: string;
  presence: Presence;
  /** Of the context window, in percent, when the agent last asked for its footer. */
  contextUsed?: number;
  /** Fingerprints of what the agent has been told of other agents. */
  peersTold?: string;
  warnedOf: string[];
  /** When each of the host's events last came. */
  fired: Record<string, number>;
  /** What went wrong in the last turn and was not sent back, for the next prompt to carry. */
  reminder?: string;
  /** For the agent, from events at which the host would have dropped it. */
  unsaid?: string[];
}

export interface OpenCall {
  callId: string;
  agentId?: string;
  startedAt: number;
  /** Matches it to a permission request, which comes with no id. */
  mark: string;
  /** It may change something, so it has a row among the stored calls. */
  stored?: boolean;
  acts?: boolean;
  pushes?: boolean;
}

export interface OpenRun extends Pick<TestRun, "proves" | "partial" | "dirs" | "writesAfter"> {
  callId: string;
  startedAt: number;
  turn: number;
  /** With secrets masked. */
  command: string;
  /** That of the agent that started it. */
  transcript?: string;
  /** Set once the host has moved it to the background. */
  taskId?: string;
  /** A result that came while the store was unusable. */
  result?: ToolResult;
}

/** Everything since the user last really typed. */
export interface Turn {
  number: number;
  startedAt: number;
  prompt: string;
  /** The last turn ended waiting for background work, and what it owed is owed now. */
  carriesOver: boolean;
  /** Something has changed since the last stop that was judged. */
  reportDue: boolean;
  /** Part of that is outside the files: a commit, a deploy, a container. */
  acted: boolean;
  pushed: boolean;
  /** It started work in the background. */
  dispatched: boolean;
  /** How often the agent was told that a test run hides its status. */
  hints: number;
  blocks: { report: number; tests: number; total: number };
  /** Fingerprints of the answers that were sent back. */
  blockedAnswers: string[];
  /** What the agent said last, until its stop or its next call. */
  words?: string;
  /** How much of a joined answer has been judged already. */
  heard?: { length: number; mark: string };
  card: CardState;
  /** How the latest stop went. `waiting`: background work will wake the agent, so it was not judged. */
  outcome?: "clean" | "blocked" | "observed" | "released" | "waiting";
  faults: Fault[];
  /** Files that changed during the turn and cannot be put down to anyone. */
  unclear: string[];
  /** Ways in which the turn made the tests weaker. */
  weakened: string[];
}

export interface CardState {
  /** The card that the agent is trying to show has been sent back once. */
  sentBack: boolean;
  /** The picker call that was last shown. */
  callId?: string;
  /** When the user answered it, as long as nothing has changed since. */
  answeredAt?: number;
}

export function newSession(host: string, id: string, root: string, now: number): Session {
  return {
    host,
    id,
    root,
    startedAt: now,
    updatedAt: now,
    turn: newTurn(0, "", now),
    calls: [],
    runs: [],
    stops: [],
    presence: newPresence(now),
    warnedOf: [],
    fired: {},
    openFolders: [],
    tests: "not-needed",
  };
}

export function newTurn(number: number, prompt: string, now: number): Turn {
  return {
    number,
    startedAt: now,
    prompt,
    carriesOver: false,
    reportDue: false,
    acted: false,
    pushed: false,
    dispatched: false,
    hints: 0,
    blocks: { report: 0, tests: 0, total: 0 },
    blockedAnswers: [],
    card: { sentBack: false },
    faults: [],
    unclear: [],
    weakened: [],
  };
}

/** Whether a background subagent or test run will wake the agent. A dev server never does. */
export function isWaiting({ background }: EventOf<"stop">, { runs }: Session): boolean {
  return background.some(({ id, isSubagent }) => isSubagent || runs.some(({ taskId }) => taskId && taskId === id));
}

/** Whether the turn's latest stop was judged and let through. */
export function stopStands({ outcome }: Turn): boolean {
  return outcome === "clean" || outcome === "observed" || outcome === "released";
}

export function callMark({ name, tool }: Omit<ToolCall, "id">): string {
  return fingerprint(tool.kind === "shell" ? tool.command : name);
}
