// The payloads are those of plugin.ts. Installed copies of it stay in use, so a field is never renamed.
import * as v from "valibot";
import type { Event, Happening, Sender } from "../../lib/model/event.ts";
import {
  fieldOf,
  inShellFolder,
  optionalText,
  permissionRequestOf,
  read,
  readEvent,
  sessionStartOf,
  unknownEvent,
} from "../common/payload.ts";
import { readCall, resultOf } from "./tools.ts";

/** The host's error for a call that the user, or a rule of theirs, did not allow. */
const REFUSAL = /^(?:Error: )?The user (?:rejected permission|has specified a rule)/;

export function parseEvent(payload: unknown): Event | undefined {
  return inShellFolder(readEvent(payload, happeningOf), payload, "workdir");
}

function happeningOf({ name, cwd }: Sender, payload: unknown): Happening | undefined {
  const text = (field: string): string | undefined => read(v.object({ [field]: optionalText }), payload)[field];
  switch (name) {
    case "SessionStart":
      return sessionStartOf(payload);
    case "UserPromptSubmit": {
      const prompt = text("prompt");
      return prompt === undefined ? { kind: "wake", finished: [] } : { kind: "prompt", text: prompt };
    }
    case "PreToolUse":
      return { kind: "tool-start", call: readCall(payload, cwd), reportsEnd: true };
    case "PostToolUse": {
      const call = readCall(payload, cwd);
      return { kind: "tool-end", call, result: resultOf(call, payload), response: fieldOf(payload, "tool_response") };
    }
    case "PostToolUseFailure": {
      // A command that fails is no error of the tool's, so this one never ran to its end.
      const call = readCall(payload, cwd);
      if (REFUSAL.test(text("error") ?? "")) {
        return { kind: "tool-end", call, result: { status: "interrupted", refused: true } };
      }
      return { kind: "tool-end", call, result: { status: call.tool.kind === "shell" ? "interrupted" : "failed" } };
    }
    case "PermissionRequest":
      return permissionRequestOf(readCall(payload, cwd), payload);
    case "PermissionReplied":
      return { kind: "wait-over" };
    case "SubagentStart":
      return { kind: "subagent-start" };
    case "SubagentStop":
      return { kind: "subagent-stop" };
    case "Stop":
      return { kind: "stop", answer: text("last_assistant_message"), background: [] };
    case "Interrupt":
      return { kind: "interrupt", error: text("error") };
    case "SessionEnd":
      return { kind: "session-end" };
    default:
      throw unknownEvent(name);
  }
}
