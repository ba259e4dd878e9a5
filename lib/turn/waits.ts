import { oneLine } from "../base/printable.ts";
import { maskSecrets } from "../base/secrets.ts";
import type { EventOf, ToolCall } from "../model/event.ts";
import type { Step } from "../model/occurrence.ts";
import type { Session } from "../model/session.ts";
import { itemId, type OpenCall, type Wait } from "../model/turn.ts";

const MAX_WAITS = 10;

/** `calls` are those that are open after the step. */
export function waitsAfter(session: Session, calls: readonly OpenCall[], step: Step): readonly Wait[] {
  const waits = session.waits.filter((wait) => !endsWait(step, calls, wait));
  const isOutdated = (step.timing === "late" && !step.event.agentId) || session.attention.phase === "ended";
  const begun = isOutdated ? undefined : waitBegunBy(step, calls, waits);
  return begun ? [...waits.slice(1 - MAX_WAITS), begun] : waits;
}

function endsWait({ event, at, timing }: Step, calls: readonly OpenCall[], wait: Wait): boolean {
  if (at < wait.at && timing !== "clock-stepped") return false;
  if (event.kind === "session-end" || event.kind === "interrupt") return true;
  // A subagent's events end only its own waits.
  if (event.agentId !== wait.agentId) return false;
  // Of calls that run side by side, another one's end says nothing of the one that waits.
  if (event.kind === "tool-end") {
    return !calls.some((call) => wait.callId ? call.callId === wait.callId : call.agentId === wait.agentId);
  }
  return ["prompt", "tool-start", "wait-over", "stop", "subagent-stop"].includes(event.kind);
}

function waitBegunBy(step: Step, calls: readonly OpenCall[], waits: readonly Wait[]): Wait | undefined {
  const { event, at, sequence, denied } = step;
  const from = { id: itemId(sequence), agentId: event.agentId, at };
  if (event.kind === "tool-start" && event.call.tool.kind === "picker" && !denied) {
    return { ...from, callId: event.call.id, ...describeCall(event.call) };
  }
  if (event.kind !== "wait") return undefined;
  // Hosts tell of one prompt twice: at once with the call, and later in a few words.
  if (!event.call) return waits.length > 0 ? undefined : { ...from, ...describeMessage(event) };
  const { mark } = event.call;
  const callId = calls.findLast((call) => call.mark === mark && call.agentId === event.agentId)?.callId;
  const wait = { ...from, callId, ...describeCall(event.call) };
  const known = waits.some((other) =>
    other.agentId === wait.agentId &&
    (other.title === wait.title || (other.kind === "decision" && wait.kind === "decision"))
  );
  return known ? undefined : wait;
}

type Description = Pick<Wait, "kind" | "title" | "detail">;

function describeMessage({ reason, message }: EventOf<"wait">): Description {
  const fallback = reason === "form" ? "A form waits for you" : "A permission prompt waits for you";
  return { kind: "permission", title: oneLine(message ?? fallback), detail: "" };
}

function describeCall({ name, tool }: Omit<ToolCall, "id">): Description {
  if (tool.kind === "picker") {
    const options = tool.questions.flatMap(({ options }) => options)
      .map(({ label, description }) => oneLine(description ? `${label}: ${description}` : label));
    return {
      kind: "decision",
      title: oneLine(tool.questions.map(({ question }) => question).join(" "), 300),
      detail: options.join("\n"),
    };
  }
  const what = tool.kind === "shell"
    ? maskSecrets(tool.command.slice(0, 2000))
    : tool.kind === "edit"
    ? tool.paths.join(", ")
    : "";
  return {
    kind: "permission",
    title: oneLine(what ? `Allow ${name}: ${what}` : `Allow ${name}`, 160),
    detail: oneLine(what, 600),
  };
}
