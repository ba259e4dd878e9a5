import type { Env } from "../base/paths.ts";
import type { HostProcess } from "../base/processes.ts";
import type { Sighting } from "./attention.ts";
import type { Event, ToolResult } from "./event.ts";
import type { Session } from "./session.ts";
import type { Channel, UserAnswer } from "./user_answer.ts";
import type { Verdict } from "./verdict.ts";

/** What the host can do in this session. The core reads this, and never a host's name. */
export interface Capabilities {
  /** A person is at the session. */
  attended: boolean;
  /** Nothing says whether one is, so `attended` is false. */
  mayBeAttended?: boolean;
  /** An answer stays in view after its stop is blocked. */
  blockKeepsAnswer: boolean;
  /** A hook can have the host ask the user about a tool call. */
  canAsk: boolean;
  /** Context for the agent would be lost at this event. */
  dropsContext?: boolean;
  /** The host passes an alert on to the terminal, at this event. */
  relaysAlerts?: boolean;
  /** A stop cannot be blocked safely here, so the agent is asked for a footer. */
  wantsFooter?: boolean;
  /** The name of the tool that shows the user a card of options, where there is one. */
  picker?: string;
}

/** Where the user has a session open. */
export interface Location {
  process?: HostProcess;
  /** A background process of the host's that runs the session's commands. */
  server?: HostProcess;
  /** What the session is called there. */
  name?: string;
  /** That process's environment, which names its tmux pane. */
  env: Env;
}

/** All that knows a host's hook contract. */
export interface Adapter {
  /** Undefined for an event that is of no use to us. Throws on a payload that breaks the contract. */
  parse(payload: unknown, env: Env): Event | undefined;
  capabilities(event: Event, env: Env): Capabilities;
  /** Whether a hook can change what the model gets of a call that has ended with this event, or that is about to start. */
  replacesOutput(event: Event): boolean;
  /** It cannot for a command that fails, which is known only once that has run. */
  showsFailures?: boolean;
  /** The folder where the session started, if the host tells. */
  startDir?(env: Env): string | undefined;
  /** Folders outside a project where the host has its agent write: plans, memory. */
  scratchDirs(env: Env): string[];
  /** The folders that the user gave the host beside the project. */
  addedDirs?(transcript: string): string[];
  /** How a command ended, for a host whose events do not say. Undefined while it runs. */
  resultOf?(transcript: string, callId: string, taskId: string | undefined): ToolResult | undefined;
  /** What the agent wrote just before the tool call `callId`, from the transcript's tail. */
  textBeforeCall?(transcript: string, callId: string): string | undefined;
  /** The agent's last message, for a host whose stop joins it to all before it. */
  lastWords?(transcript: string): string | undefined;
  /** When the conversation was last compacted, for a host with no event for that. */
  compactedAt?(transcript: string): number | undefined;
  /** The share of the context window that is in use, from 0 to 1. */
  contextUsed?(transcript: string, window: number | undefined): number | undefined;
  /** Asked as a session starts and at each prompt. `known` is the process of the last answer. */
  locate(event: Event, env: Env, known: HostProcess | undefined): Location;
  /** What the host itself says that a session is doing. */
  activity?(session: Session, env: Env): "busy" | "waiting" | "idle" | undefined;
  /** `screen` starts a program, and gives the text of the session's pane if it has one. */
  sighting?(session: Session, screen: () => string | undefined): Sighting | undefined;
  /** The session's id, seen from the agent's own shell. */
  shellSession(env: Env): string | undefined;
  /** For a host that gives its shell no id: a variable that it sets there. */
  shellMarker?: string;
  resumeCommand(sessionId: string): string[];
  /** Fits the host's screen, without its faint text, only when it shows an empty input and no dialog. */
  emptyInput?: RegExp;
  channel?(): Promise<Channel>;
  /** The host's JSON for the user's answer, where a second hook entry can wait for one beside the dialog. */
  renderAnswer?(answer: UserAnswer, payload: unknown): object;
  /** The host's JSON for a verdict. A list is printed as one line for each of its values. */
  render(verdict: Verdict, event: Event, payload: unknown): object;
}
