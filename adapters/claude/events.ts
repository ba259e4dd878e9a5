import * as v from "valibot";
import type { BackgroundTask, Event, Happening, Sender } from "../../lib/hook/event.ts";
import { lenient, optionalText, read, readSender, unknownEvent } from "../common/payload.ts";
import { failureOf, readCall, resultOf } from "./tools.ts";

export function parseEvent(payload: unknown): Event | undefined {
  const sender = readSender(payload);
  const happening = happeningOf(sender, payload);
  return happening && { ...sender, ...happening };
}

function happeningOf({ name, cwd }: Sender, payload: unknown): Happening | undefined {
  switch (name) {
    case "SessionStart": {
      const { source } = read(v.object({ source: optionalText }), payload);
      return {
        kind: "session-start",
        cause: source === "compact" ? "compacted" : source === "resume" ? "resumed" : "new",
      };
    }
    case "UserPromptSubmit":
      return promptOf(read(v.object({ prompt: optionalText }), payload).prompt ?? "");
    case "PreToolUse":
      return { kind: "tool-start", call: readCall(payload, cwd) };
    case "PostToolUse":
      return { kind: "tool-end", call: readCall(payload, cwd), result: resultOf(payload) };
    case "PostToolUseFailure":
      return { kind: "tool-end", call: readCall(payload, cwd), result: failureOf(payload) };
    case "PermissionDenied":
      return { kind: "tool-end", call: readCall(payload, cwd), result: { status: "interrupted" } };
    case "PermissionRequest":
      return { kind: "wait", reason: "permission", call: readCall(payload, cwd) };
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
    case "Interrupt":
      return { kind: "interrupt" };
    case "StopFailure":
      return { kind: "interrupt", error: read(v.object({ error: optionalText }), payload).error ?? "unknown" };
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

function promptOf(text: string): Happening {
  return /^\s*(?:<task-notification>|Stop hook feedback:)/.test(text) ? { kind: "wake" } : { kind: "prompt", text };
}

function notificationOf(payload: unknown): Happening | undefined {
  const schema = v.object({ notification_type: optionalText, message: optionalText });
  const { notification_type: type, message } = read(schema, payload);
  if (type === "permission_prompt") return { kind: "wait", reason: "permission", message };
  const isForm = type === "elicitation_dialog" || type === "elicitation_url_dialog";
  return isForm ? { kind: "wait", reason: "form", message } : undefined;
}

function stopOf(payload: unknown): Happening {
  const task = v.object({ type: optionalText, status: optionalText, command: optionalText });
  const schema = v.object({ last_assistant_message: optionalText, background_tasks: lenient(v.array(task)) });
  const { last_assistant_message: answer, background_tasks: tasks = [] } = read(schema, payload);
  const background = tasks.filter(({ status }) => status === undefined || status === "running" || status === "pending")
    .map(({ type, command }): BackgroundTask =>
      command !== undefined ? { kind: "shell", command } : { kind: type === "subagent" ? "subagent" : "other" }
    );
  return { kind: "stop", answer, background };
}
