import type { EventOf, ToolCall } from "../../model/event.ts";
import type { Finding } from "../../hook/gate.ts";
import type { Draft, Part } from "../../hook/part.ts";
import type { Verdict } from "../../model/verdict.ts";
import { callMark, stopStands } from "../../session/session.ts";
import { oneLine } from "../../base/printable.ts";
import { maskSecrets } from "../../base/secrets.ts";
import type { Presence, Wait } from "./presence.ts";

/** An event that is older than the last by more than this shows a clock that was set back, not a late hook. */
const MAX_LATENESS_MS = 60_000;
const MAX_WAITS = 10;

/** Follows an agent from working to waiting to done. */
export const boardPart: Part = { name: "board", settle };

function settle(draft: Draft, verdict: Verdict): Finding[] {
  const { session: { presence }, event, now } = draft;
  const before = visibleState(presence);
  const isLate = now < presence.phaseAt && presence.phaseAt - now < MAX_LATENESS_MS;
  // A subagent's events end only its own waits, and never set the phase.
  if (event.kind !== "wait") presence.waits = presence.waits.filter((wait) => !endsWait(draft, wait));
  const phase = event.agentId || isLate ? undefined : phaseAfter(draft);
  if (phase) Object.assign(presence, { phase, phaseAt: now });
  if (phase === "failed" && event.kind === "interrupt") {
    presence.headline = `The host gave up: ${oneLine(event.error!)}`;
  }

  const wait = (isLate && !event.agentId) || presence.phase === "ended" ? undefined : waitBegunBy(draft, verdict);
  if (wait) presence.waits = [...presence.waits.slice(1 - MAX_WAITS), wait];
  if (visibleState(presence) !== before) presence.since = now;
  const news = wait?.title ?? (phase === "failed" ? presence.headline : undefined);
  return news ? [{ kind: "alert", state: wait ? "needs you" : "failed", text: news }] : [];
}

function visibleState({ phase, waits }: Presence): string {
  return waits.length > 0 ? "waiting" : phase;
}

function phaseAfter({ event, session: { presence, turn } }: Draft): Presence["phase"] | undefined {
  if (event.kind === "prompt") return "working";
  if (event.kind === "session-start") {
    return event.cause === "compacted" ? undefined : turn.number > 0 ? "done" : "idle";
  }
  if (presence.phase === "ended") return undefined;
  switch (event.kind) {
    case "wake":
    case "tool-start":
    case "wait-over":
      return "working";
    case "tool-end":
      return event.result.status === "interrupted" ? undefined : "working";
    case "stop":
      return stopStands(turn) ? "done" : "working";
    case "interrupt":
      return event.error ? "failed" : "interrupted";
    case "session-end":
      return "ended";
    default:
      return undefined;
  }
}

function endsWait({ event, session, now }: Draft, wait: Wait): boolean {
  if (now < wait.at && wait.at - now < MAX_LATENESS_MS) return false;
  if (event.kind === "session-end" || event.kind === "interrupt") return true;
  if (event.agentId !== wait.agentId) return false;
  // Of calls that run side by side, another one's end says nothing of the one that waits.
  if (event.kind === "tool-end") return !session.calls.some(({ callId }) => callId === wait.callId);
  return ["prompt", "tool-start", "wait-over", "stop", "subagent-stop"].includes(event.kind);
}

function waitBegunBy(draft: Draft, verdict: Verdict): Wait | undefined {
  const { event, session: { presence: { waits }, calls }, now } = draft;
  const from = { agentId: event.agentId, at: now };
  if (event.kind === "tool-start" && event.call.tool.kind === "picker" && !verdict.decision) {
    return { ...from, callId: event.call.id, ...describeCall(event.call) };
  }
  if (event.kind !== "wait") return undefined;
  // Hosts tell of one prompt twice: at once with the call, and later in a few words.
  if (!event.call) return waits.length > 0 ? undefined : { ...from, ...describeMessage(event) };
  const mark = callMark(event.call);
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
