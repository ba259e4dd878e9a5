import * as v from "valibot";
import { type BackgroundTask, type Event, type Happening, promptMark, type Sender } from "../../lib/model/event.ts";
import { attachedIn, UNDER_A_HEADING } from "../common/attached.ts";
import { readCard } from "../common/card.ts";
import {
  durationIn,
  fieldOf,
  inShellFolder,
  isOurOwnMessage,
  lenient,
  optionalText,
  permissionRequestOf,
  read,
  readEvent,
  readToolCall,
  sessionStartOf,
  stopFailureOf,
} from "../common/payload.ts";
import { backgroundResults } from "./background.ts";
import { PICKER, readCall, resultOf } from "./tools.ts";

export function parseEvent(payload: unknown): Event | undefined {
  return inShellFolder(readEvent(payload, happeningOf), payload, "directory");
}

function happeningOf({ name, cwd, transcript = "" }: Sender, payload: unknown): Happening | undefined {
  switch (name) {
    case "SessionStart":
      return sessionStartOf(payload);
    case "UserPromptSubmit":
      return promptOf(payload);
    case "PermissionRequest": {
      // A card's own events come only once the user has answered, so it is shown on the board and never judged.
      const call = readCall(payload, cwd);
      const asked = call.name === PICKER ? readToolCall(payload, (_name, input) => readCard(input)) : call;
      return permissionRequestOf(asked, payload);
    }
    case "PreToolUse":
      // It comes after the dialog, so a call that the user refuses has no start.
      return { kind: "tool-start", call: readCall(payload, cwd), reportsEnd: true };
    case "PostToolUse":
    case "PostToolUseFailure": {
      const call = readCall(payload, cwd);
      return {
        kind: "tool-end",
        call,
        result: { ...resultOf(call, payload), ...durationIn(payload) },
        response: fieldOf(payload, "tool_response", "llmContent"),
      };
    }
    case "Notification": {
      const schema = v.object({ notification_type: optionalText, message: optionalText });
      const { notification_type: type, message } = read(schema, payload);
      // This is the only sign of Esc, and of a refused call.
      if (type === "idle_prompt") return { kind: "interrupt", ifWorking: true };
      return type === "permission_prompt" ? { kind: "wait", reason: "permission", message } : undefined;
    }
    case "SubagentStart":
      return { kind: "subagent-start" };
    case "SubagentStop":
      return { kind: "subagent-stop" };
    case "Stop":
      return stopOf(payload, transcript);
    case "StopFailure":
      return stopFailureOf(payload);
    case "SessionEnd":
      return { kind: "session-end" };
    default:
      // An extension that was made for another host brings more events than ours.
      return undefined;
  }
}

/** The event also fires, with no text, after each round of tools. */
function promptOf(payload: unknown): Happening | undefined {
  const schema = v.object({ prompt: optionalText, submitted_prompt: optionalText });
  const { prompt = "", submitted_prompt: typed } = read(schema, payload);
  const attached = attachedIn(prompt, UNDER_A_HEADING);
  if (typed !== undefined) return { kind: "prompt", text: typed, ...attached };
  if (prompt.trim() === "") return undefined;
  // In Vim mode, a typed prompt is not marked as one.
  const isTheHosts = isOurOwnMessage(prompt) || /^\s*<(?:task-notification|system-reminder|goal|teammate)/.test(prompt);
  return isTheHosts ? { kind: "wake", finished: [] } : { kind: "prompt", text: prompt, ...attached };
}

function stopOf(payload: unknown, transcript: string): Happening {
  const schema = v.object({
    last_assistant_message: optionalText,
    background_tasks: lenient(v.array(v.object({ id: optionalText, status: optionalText }))),
    crons: lenient(v.array(v.object({ prompt: v.string() }))),
  });
  const { last_assistant_message: said, background_tasks: agents = [], crons } = read(schema, payload);
  const background: BackgroundTask[] = [
    ...agents.flatMap(({ id, status }) => status === "running" ? { id, isSubagent: true } : []),
    ...[...backgroundResults(transcript)].flatMap(([id, { status }]) =>
      status === "running" ? { id, isSubagent: false } : []
    ),
  ];
  const answer = said === "[no response text]" ? undefined : said;
  return { kind: "stop", answer, background, scheduled: crons?.map(({ prompt }) => promptMark(prompt)) };
}
