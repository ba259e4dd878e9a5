import { isRecord } from "../base/is_record.ts";
import { isSecretFile } from "../base/precious_files.ts";
import { oneLine, printable } from "../base/printable.ts";
import { maskText, maskValues } from "../base/secrets.ts";
import { sha256 } from "../base/sha256.ts";
import { displayPath } from "../base/within.ts";
import type { EventOf, ToolCall } from "../model/event.ts";
import type { Step } from "../model/occurrence.ts";
import type { Session } from "../model/session.ts";
import { itemId, type OpenCall, type Turn, type Wait } from "../model/turn.ts";
import { diffOfEdit } from "./edit_request.ts";

const MAX_WAITS = 10;
const MAX_WAITED = 50;
const MAX_DETAIL_LENGTH = 20_000;

/** The `request` of the wait for this call. Our own note under a card's question is no part of it. */
export function requestOf({ name, tool }: Omit<ToolCall, "id">, input: unknown): string {
  const exact = tool.kind === "picker"
    ? tool.questions.map(({ question, options }) => [question.split("\n")[0], options])
    : input ?? tool;
  return sha256(JSON.stringify([name, exact])).slice(0, 24);
}

/** For a wait whose answer the host has taken. No event says so until the call has ended. */
export function withoutWait({ waits, turn }: Session, id: string, now: number): Pick<Session, "waits" | "turn"> {
  const left = waits.filter((wait) => wait.id !== id);
  return { waits: left, turn: afterWaits(turn, waits.filter((wait) => wait.id === id), now) };
}

/** Notes how long these waits, which are over, held the agent. */
export function afterWaits(turn: Turn, [first]: readonly Pick<Wait, "at">[], now: number): Turn {
  return first ? { ...turn, waited: [...turn.waited?.slice(1 - MAX_WAITED) ?? [], [first.at, now]] } : turn;
}

/** `calls` are those that are open after the step. */
export function waitsAfter(session: Session, calls: readonly OpenCall[], step: Step): readonly Wait[] {
  const waits = session.waits.filter((wait) => !endsWait(step, calls, wait));
  const isOutdated = (step.timing === "late" && !step.event.agentId) || session.attention.phase === "ended";
  const begun = isOutdated ? undefined : waitBegunBy(step, calls, waits, session.root);
  return begun ? [...waits.slice(1 - MAX_WAITS), begun] : waits;
}

function endsWait({ event, at, timing }: Step, calls: readonly OpenCall[], wait: Wait): boolean {
  if (at < wait.at && timing !== "clock-stepped") return false;
  if (event.kind === "session-end" || event.kind === "interrupt") return true;
  if (event.kind === "session-start" && event.cause === "resumed") return true;
  // A subagent's events end only its own waits.
  if (event.agentId !== wait.agentId) return false;
  // Of calls that run side by side, another one's end says nothing of the one that waits.
  if (event.kind === "tool-end") {
    return !calls.some((call) => wait.callId ? call.callId === wait.callId : call.agentId === wait.agentId);
  }
  return ["prompt", "tool-start", "wait-over", "stop", "subagent-stop"].includes(event.kind);
}

function waitBegunBy(step: Step, calls: readonly OpenCall[], waits: readonly Wait[], root: string): Wait | undefined {
  const { event, at, sequence, denied } = step;
  const from = { id: itemId(sequence), agentId: event.agentId, at };
  if (event.kind === "tool-start" && event.call.tool.kind === "picker" && !denied) {
    return { ...from, callId: event.call.id, ...describeCall(event.call, root) };
  }
  if (event.kind !== "wait") return undefined;
  // Hosts tell of one prompt twice: at once with the call, and later in a few words.
  if (!event.call) return waits.length > 0 ? undefined : { ...from, ...describeMessage(event) };
  const { mark } = event.call;
  const callId = calls.findLast((call) => call.mark === mark && call.agentId === event.agentId)?.callId;
  const wait = { ...from, callId, ...describeCall(event.call, root, event.input, step.shown) };
  const known = waits.some((other) => other.agentId === wait.agentId && other.request === wait.request);
  return known ? undefined : wait;
}

type Description = Pick<Wait, "kind" | "title" | "detail" | "cut" | "request" | "questions">;

function describeMessage({ reason, message }: EventOf<"wait">): Description {
  const fallback = reason === "form" ? "A form waits for you" : "A permission prompt waits for you";
  return { kind: "permission", title: oneLine(maskValues(message ?? fallback)), detail: "" };
}

function describeCall(call: Omit<ToolCall, "id">, root: string, input?: unknown, shown?: string): Description {
  const { name, tool } = call;
  const request = requestOf(call, input);
  if (tool.kind === "picker") {
    const lines = tool.questions.flatMap(({ question, options }, _, { length }) => [
      ...length > 1 || question.length > 300 ? [question] : [],
      ...options.map(({ label, description }, at) => `${at + 1}. ${label}${description && `: ${description}`}`),
    ]);
    return {
      kind: "decision",
      title: oneLine(maskText(tool.questions.map(({ question }) => question).join(" ")), 300),
      detail: printable(maskText(lines.join("\n").slice(0, MAX_DETAIL_LENGTH))),
      request,
      questions: tool.questions.map(({ options, multiSelect }) => ({
        options: options.map(({ label }) => label),
        multiSelect,
      })),
    };
  }
  const subject = tool.kind === "shell"
    ? shown ?? tool.command
    : tool.kind === "edit"
    ? tool.paths.map((path) => displayPath(path, root)).join(", ")
    : "";
  const diff = tool.kind === "edit" ? diffOfEdit(tool, input) : undefined;
  // The title has the paths already, unless they are too long for it.
  const lead = diff && name.length + subject.length < 150 ? [] : [subject];
  const whole = tool.kind === "shell" ? subject : [...lead, ...diff ?? fieldsOf(input)].join("\n").trim();
  const masked = (text: string): string => tool.kind === "shell" ? text : maskValues(text);
  const detail = printable(masked(whole.slice(0, MAX_DETAIL_LENGTH)));
  const title = `Allow ${name}${subject && `: ${masked(subject.slice(0, 2000))}`}`;
  const isShown = tool.kind !== "edit" || !tool.paths.some((path) => isSecretFile(path.replaceAll("\\", "/")));
  return {
    kind: "permission",
    title: oneLine(title, 160),
    detail: isShown ? detail : printable(subject),
    cut: whole.length > MAX_DETAIL_LENGTH || undefined,
    request,
  };
}

function fieldsOf(input: unknown): string[] {
  return Object.entries(isRecord(input) ? input : {})
    .map(([field, value]) => `${field}: ${typeof value === "string" ? value : JSON.stringify(value)}`);
}
