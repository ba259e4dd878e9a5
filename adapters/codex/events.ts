import * as v from "valibot";
import type { Event, Happening, Sender } from "../../lib/model/event.ts";
import {
  fieldOf,
  optionalText,
  permissionRequestOf,
  read,
  readEvent,
  sessionStartOf,
  unknownEvent,
} from "../common/payload.ts";
import { readCall, resultOf } from "./tools.ts";
import { endsDeclined, isReviewedByModel, lastError, proposedPlan, pursuesGoal } from "./turn_state.ts";

export function parseEvent(payload: unknown): Event | undefined {
  return readEvent(payload, happeningOf);
}

function happeningOf({ name, cwd, transcript = "" }: Sender, payload: unknown): Happening | undefined {
  switch (name) {
    case "SessionStart":
      return sessionStartOf(payload);
    case "UserPromptSubmit": {
      const { prompt: text = "" } = read(v.object({ prompt: optionalText }), payload);
      return text.startsWith("<hook_prompt") ? { kind: "wake", finished: [] } : { kind: "prompt", text };
    }
    case "PreToolUse":
      // It comes before the dialog, and no event tells of an approval. A command that is left running has no end.
      return { kind: "tool-start", call: readCall(payload, cwd) };
    case "PostToolUse": {
      const call = readCall(payload, cwd);
      return { kind: "tool-end", call, result: resultOf(call, payload), response: fieldOf(payload, "tool_response") };
    }
    case "PermissionRequest":
      return isReviewedByModel(transcript) ? undefined : permissionRequestOf(readCall(payload, cwd), payload);
    case "SubagentStart":
      return { kind: "subagent-start" };
    case "SubagentStop":
      return { kind: "subagent-stop" };
    case "Stop": {
      // Nothing wakes a stopped Codex, so it never waits for background work.
      const { last_assistant_message: answer } = read(v.object({ last_assistant_message: optionalText }), payload);
      return { kind: "stop", answer, background: [], plan: proposedPlan(transcript), goesOn: pursuesGoal(transcript) };
    }
    case "Interrupt": {
      // "No", Esc at a dialog and Esc while a command runs all give this event alone.
      const { turn_id: turn } = read(v.object({ turn_id: optionalText }), payload);
      return { kind: "interrupt", refused: turn !== undefined && endsDeclined(transcript, turn) };
    }
    case "SessionEnd":
      return { kind: "session-end", error: lastError(transcript) };
    case "PreCompact":
    case "PostCompact":
      return undefined;
    default:
      throw unknownEvent(name);
  }
}
