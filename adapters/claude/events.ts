import * as v from "valibot";
import {
  type BackgroundTask,
  type Event,
  type Happening,
  promptMark,
  type Sender,
  type ToolResult,
} from "../../lib/model/event.ts";
import { attachedIn, NAMED_WITH_AT } from "../common/attached.ts";
import {
  durationIn,
  fieldOf,
  lenient,
  optionalText,
  permissionRequestOf,
  read,
  readEvent,
  sessionStartOf,
  stopFailureOf,
  unknownEvent,
} from "../common/payload.ts";
import { failureOf, readCall, readSkillCommand, resultOf } from "./tools.ts";

export function parseEvent(payload: unknown): Event | undefined {
  const event = readEvent(payload, happeningOf);
  // There the host takes "ask" for a refusal, and shows no dialog.
  return event?.name === "PreSkillShellCommand" ? { ...event, neverAsks: true } : event;
}

function happeningOf({ name, cwd }: Sender, payload: unknown): Happening | undefined {
  switch (name) {
    case "SessionStart":
      return sessionStartOf(payload);
    case "UserPromptSubmit": {
      const prompt = promptOf(read(v.object({ prompt: optionalText, source: optionalText }), payload));
      return prompt.kind === "prompt" ? { ...prompt, ...attachedIn(prompt.text, NAMED_WITH_AT) } : prompt;
    }
    case "PreToolUse":
      // It comes before the dialog, and no event tells of an approval. After a "No" with words for the agent, the
      // turn goes on and the call has no end.
      return { kind: "tool-start", call: readCall(payload, cwd), reportsEnd: true };
    case "PreSkillShellCommand":
      return { kind: "tool-start", call: readSkillCommand(payload, cwd) };
    case "PostToolUse":
      return {
        kind: "tool-end",
        call: readCall(payload, cwd),
        result: { ...resultOf(payload), ...durationIn(payload) },
        response: fieldOf(payload, "tool_response"),
      };
    case "PostToolUseFailure":
      return {
        kind: "tool-end",
        call: readCall(payload, cwd),
        result: { ...failureOf(payload), ...durationIn(payload) },
      };
    case "PermissionDenied":
      return { kind: "tool-end", call: readCall(payload, cwd), result: { status: "interrupted", refused: true } };
    case "PermissionRequest":
      return permissionRequestOf(readCall(payload, cwd), payload);
    case "Notification":
      return notificationOf(payload);
    case "Elicitation":
      return { kind: "wait", reason: "form", message: read(v.object({ message: optionalText }), payload).message };
    case "ElicitationResult":
      return { kind: "wait-over" };
    case "SubagentStart":
      return { kind: "subagent-start" };
    case "SubagentStop":
      return { kind: "subagent-stop" };
    case "Stop":
      return stopOf(payload);
    case "Interrupt": {
      // "No" and Esc at a dialog give this reason, and no other event. Esc while a command runs gives "stop".
      const { reason } = read(v.object({ reason: optionalText }), payload);
      return { kind: "interrupt", refused: reason === "permission_denied" };
    }
    case "StopFailure":
      return stopFailureOf(payload);
    case "SessionEnd":
      return { kind: "session-end" };
    case "CwdChanged":
    case "PreCompact":
    case "PostCompact":
      return undefined;
    default:
      throw unknownEvent(name);
  }
}

const FROM_THE_HOST =
  /^\s*(?:<(?:task-notification|channel|(?:teammate|agent|cross-session)-message)[ >]|Stop hook feedback:)/;

export function promptOf({ prompt: text = "", source = "user" }: { prompt?: string; source?: string }): Happening {
  if (["user", "sdk"].includes(source) && !FROM_THE_HOST.test(text)) return { kind: "prompt", text };
  const finished = text.split("<task-notification>").flatMap((notice) => {
    const field = (name: string): string | undefined => new RegExp(`<${name}>([^]*?)</${name}>`).exec(notice)?.[1];
    const callId = field("tool-use-id");
    // The summary quotes the command, so only its very end is the host's word on the status.
    const code = /exit (?:code )?(\d+)\)?\s*$/.exec(field("summary") ?? "")?.[1];
    const exitCode = code === undefined ? undefined : Number(code);
    const state = field("status");
    const status: ToolResult["status"] = state === "failed" || exitCode
      ? "failed"
      : state !== "completed"
      ? "interrupted"
      : exitCode === 0
      ? "ok"
      : "unknown";
    return callId ? [{ callId, result: { status, exitCode, outputFile: field("output-file") } }] : [];
  });
  return { kind: "wake", finished };
}

function notificationOf(payload: unknown): Happening | undefined {
  const schema = v.object({ notification_type: optionalText, message: optionalText });
  const { notification_type: type, message } = read(schema, payload);
  if (type === "permission_prompt") return { kind: "wait", reason: "permission", message };
  // The dialogs of auto mode have no other event. A session that is idle sends it about other agents.
  if (type === "agent_needs_input") return { kind: "wait", reason: "form", message, ifWorking: true };
  const isForm = type === "elicitation_dialog" || type === "elicitation_url_dialog";
  return isForm ? { kind: "wait", reason: "form", message } : undefined;
}

function stopOf(payload: unknown): Happening {
  const task = v.object({ id: optionalText, type: optionalText, status: optionalText });
  const schema = v.object({
    last_assistant_message: optionalText,
    background_tasks: lenient(v.array(task)),
    session_crons: lenient(v.array(v.object({ prompt: v.string() }))),
  });
  const { last_assistant_message: answer, background_tasks: tasks = [], session_crons: crons } = read(schema, payload);
  const background = tasks.filter(({ status }) => status === undefined || status === "running" || status === "pending")
    .map(({ id, type }): BackgroundTask => ({ id, isSubagent: type === "subagent" || type === "workflow" }));
  return { kind: "stop", answer, background, scheduled: crons?.map(({ prompt }) => promptMark(prompt)) };
}
