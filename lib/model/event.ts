import { fingerprint } from "../base/fingerprint.ts";

export type Dialect = "bash" | "powershell" | "cmd";

export interface CardOption {
  label: string;
  description: string;
}

export interface CardQuestion {
  question: string;
  header: string;
  options: CardOption[];
  multiSelect: boolean;
  /** It asks for free text, or a plain yes or no, and so has no options. */
  openEnded: boolean;
}

/** A change to files by a tool. All paths are absolute. */
export interface Edit {
  paths: string[];
  /** The call's whole input. */
  input: unknown;
  /** Those of the paths that it removes. */
  deletes?: string[];
  /** Those that it writes anew, whether or not the agent has read them. */
  replaces?: string[];
  /** The exact texts that it swaps, in order, where the tool says. */
  swaps?: Swap[];
}

/** One replacement of text in a file. `all`: wherever it stands, and not just once. */
export interface Swap {
  path: string;
  old: string;
  new: string;
  all?: boolean;
}

/** Text that an agent has the host deliver later, where it will look like a prompt. */
export interface Relay {
  text: string;
  to: "itself" | "another";
}

export type Tool =
  | { kind: "shell"; command: string; dialect: Dialect }
  | { kind: "edit" } & Edit
  | { kind: "picker"; questions: CardQuestion[] }
  /** A question that is put to the user while the turn goes on. */
  | { kind: "question"; asked: { title: string; detail: string } }
  /** One of the host's own tools that is known to write no file. `acts`: it changes something else. */
  | { kind: "inert"; acts?: boolean; reads?: string[]; relays?: Relay }
  /** Any other tool may write. `acts`: so its name says, as `create_issue` does. `paths` are those that it is given. */
  | {
    kind: "other";
    acts: boolean;
    paths: string[];
    /** For the guard: the Bash command or the edit that would have the same effect. */
    command?: string;
    edit?: Edit;
    /** No event tells its end, so the changes that follow cannot be put down to it. */
    endUnseen?: boolean;
  };

export interface ToolCall {
  id: string;
  /** The host's name for the tool. */
  name: string;
  tool: Tool;
  /** Tells it from the other calls of the moment, for an event that comes with no id. */
  mark: string;
}

export function markOf(name: string, tool: Tool): string {
  return fingerprint(tool.kind === "shell" ? tool.command : tool.kind === "edit" ? `${name} ${tool.paths}` : name);
}

/** A line that stands where output was left out. */
export const CUT_MARK = "[...]";

/** Hosts cut a long prompt when they list it. */
export function promptMark(text: string): string {
  return fingerprint(text.trim().replace(/\s+/g, " ").slice(0, 200));
}

export interface ToolResult {
  /** `running`: the call returned, but its work goes on. `unknown`: the host did not say. */
  status: "ok" | "failed" | "interrupted" | "running" | "unknown";
  exitCode?: number;
  /** With `interrupted`: it was refused, and so never ran. */
  refused?: boolean;
  /** How long it ran, without the time at a dialog. */
  durationMs?: number;
  /** The host also says `ok` of a command that it refused or moved to the background. */
  unsure?: boolean;
  output?: string;
  /** Where the output is, when the host does not send all of it. */
  outputFile?: string;
  /** With `running`: the host's id for the background task. */
  taskId?: string;
}

/** Work that the host says is still going at a stop. */
export interface BackgroundTask {
  id?: string;
  /** A subagent, or a workflow of them. Its end wakes the agent. */
  isSubagent: boolean;
}

export type Happening =
  | { kind: "session-start"; cause: "new" | "resumed" | "compacted" }
  /** Words that the user really typed. */
  | {
    kind: "prompt";
    text: string;
    /** The files whose text the host sends along, as the user named them. A host that has any can refuse a prompt. */
    attached?: string[];
    /** Its start without secrets, once the engine has it. */
    masked?: string;
  }
  /** The host set the agent going again by itself: a background task ended, or our own block came back. */
  | { kind: "wake"; finished: { callId: string; result: ToolResult }[] }
  /** `reportsEnd`: the host reports the end of each call that it ran, so a dialog with no end after it was refused. */
  | { kind: "tool-start"; call: ToolCall; reportsEnd?: boolean }
  /** `response` is all that the model gets of it, in the host's own shape. */
  | { kind: "tool-end"; call: ToolCall; result: ToolResult; response?: unknown }
  /** The agent cannot go on until the user acts. */
  | {
    kind: "wait";
    reason: "permission" | "form";
    call?: Omit<ToolCall, "id">;
    message?: string;
    input?: unknown;
    /** It is about this agent only if the agent is at work. */
    ifWorking?: boolean;
  }
  | { kind: "wait-over" }
  | { kind: "subagent-start" }
  | { kind: "subagent-stop" }
  /** What the agent has just said, from a host whose stop does not carry it. */
  | { kind: "words"; text: string }
  /** `answer` is undefined when the host did not send it alone. `allSaid` is the turn's answers so far, joined. */
  | {
    kind: "stop";
    answer: string | undefined;
    allSaid?: string;
    background: BackgroundTask[];
    /** The marks of the prompts that the agent has scheduled for itself, where the host lists them. */
    scheduled?: string[];
    /** The host now asks the user whether to carry out this plan. */
    plan?: string;
    /** The host starts the next turn by itself, towards a goal. */
    goesOn?: boolean;
  }
  /** The turn ended with no answer: the user pressed Esc, or, with `error`, the host failed. */
  | {
    kind: "interrupt";
    error?: string;
    /** The host says only that it is idle, as it also does after a stop. */
    ifWorking?: boolean;
    /** The user refused the call at the latest dialog. Any other call that is open may have run, and gets no end. */
    refused?: boolean;
  }
  /** `error` is the one that ended its last turn, for a host with no event for that. */
  | { kind: "session-end"; error?: string };

export interface Sender {
  /** The host's name for this event. */
  name: string;
  sessionId: string;
  /** Set when a subagent of the session sent the event. */
  agentId?: string;
  cwd: string;
  transcript?: string;
  /** What the session is called in the host, where the event says. */
  title?: string;
  /** More folders that the user gave the host, where the event says. */
  addedDirs?: string[];
  /** In tokens, where the event says. */
  contextWindow?: number;
  /** The user has told the host never to ask them anything. */
  neverAsks?: boolean;
  /** It came from an editor that runs the same entries as the host's CLI. */
  inEditor?: boolean;
}

export type Event = Sender & Happening;
export type EventOf<Kind extends Event["kind"]> = Extract<Event, { kind: Kind }>;
