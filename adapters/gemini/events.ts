import * as v from "valibot";
import type { Event, Happening, Sender } from "../../lib/model/event.ts";
import { attachedIn, UNDER_A_HEADING } from "../common/attached.ts";
import {
  fieldOf,
  inShellFolder,
  isOurOwnMessage,
  lenient,
  optionalText,
  read,
  readEvent,
  sessionStartOf,
  unknownEvent,
} from "../common/payload.ts";
import { readCall, resultOf, shellCall } from "./tools.ts";
import { lastError } from "./transcript.ts";

export function parseEvent(payload: unknown): Event | undefined {
  return inShellFolder(readEvent(payload, happeningOf), payload, "dir_path");
}

function happeningOf({ name, cwd, transcript = "" }: Sender, payload: unknown): Happening | undefined {
  switch (name) {
    case "SessionStart":
      return sessionStartOf(payload);
    case "BeforeAgent": {
      // Headless, what other hooks said at the session's start is put in front of the prompt.
      const text = (read(v.object({ prompt: optionalText }), payload).prompt ?? "").replace(
        /^<hook_context>[^]*?<\/hook_context>\s*/,
        "",
      );
      return isOurOwnMessage(text)
        ? { kind: "wake", finished: [] }
        : { kind: "prompt", text, ...attachedIn(text, UNDER_A_HEADING) };
    }
    case "BeforeTool":
      return { kind: "tool-start", call: readCall(payload, cwd) };
    case "AfterTool": {
      const call = readCall(payload, cwd);
      return {
        kind: "tool-end",
        call,
        result: resultOf(call, payload),
        response: fieldOf(payload, "tool_response", "llmContent"),
      };
    }
    case "Notification":
      return notificationOf(payload);
    case "AfterAgent": {
      const error = lastError(transcript);
      if (error) return { kind: "interrupt", error };
      const { prompt_response: said } = read(v.object({ prompt_response: optionalText }), payload);
      return {
        kind: "stop",
        answer: undefined,
        allSaid: said === "[no response text]" ? undefined : said,
        background: [],
      };
    }
    case "SessionEnd":
      return { kind: "session-end" };
    default:
      throw unknownEvent(name);
  }
}

function notificationOf(payload: unknown): Happening | undefined {
  const schema = v.object({
    notification_type: optionalText,
    message: optionalText,
    details: lenient(v.object({ command: optionalText })),
  });
  const { notification_type: type, message, details } = read(schema, payload);
  if (type !== "ToolPermission") return undefined;
  return {
    kind: "wait",
    reason: "permission",
    message,
    call: details?.command ? shellCall(details.command) : undefined,
  };
}
