import * as v from "valibot";
import { isRecord } from "../../lib/base/is_record.ts";
import type { Env } from "../../lib/base/paths.ts";
import type { Event, Happening, Sender } from "../../lib/model/event.ts";
import { fieldOf, isOurOwnMessage, match, optionalText, read, readEvent, sessionStartOf } from "../common/payload.ts";
import { transcriptOf } from "./paths.ts";
import { PICKER, readCall, readForm, resultOf } from "./tools.ts";
import { catchUp, isInAutopilot, lastAnswer, lastError, shellResults } from "./transcript.ts";

/** A notice, a scheduled prompt, or autopilot's nudge. The transcript names a prompt's source, but only after this hook. */
const FROM_THE_HOST =
  /^\s*(?:<system_(?:notification|reminder)>|\[Scheduled prompt #\d+\]|You have not yet marked the task as complete)/;

export function parseEvent(payload: unknown, env: Env): Event | undefined {
  if (!isRecord(payload)) return readEvent(payload, happeningOf);
  // Through Claude Code's entries come events that have no name, and are of no use.
  if ("sessionId" in payload && !("hook_event_name" in payload)) return undefined;
  // A subagent has a session id of its own.
  const id = payload.parent_agent_id ?? payload.session_id ?? payload.sessionId;
  const transcript = payload.transcript_path ?? (typeof id === "string" ? transcriptOf(id, env) : undefined);
  return readEvent({ ...payload, session_id: id, transcript_path: transcript }, happeningOf);
}

function happeningOf({ name, cwd, agentId, transcript = "" }: Sender, payload: unknown): Happening | undefined {
  switch (name) {
    case "SessionStart":
      return sessionStartOf(payload);
    case "UserPromptSubmit": {
      if (agentId) return { kind: "subagent-start" };
      const { prompt: text = "" } = read(v.object({ prompt: optionalText }), payload);
      const isTheHosts = isOurOwnMessage(text) || FROM_THE_HOST.test(text);
      return isTheHosts ? { kind: "wake", finished: [] } : { kind: "prompt", text };
    }
    case "PreToolUse": {
      const call = readCall(payload, cwd);
      if (call.name !== PICKER) return { kind: "tool-start", call };
      // A form has no place for what a card must say, so it is shown on the board and never judged.
      return {
        kind: "wait",
        reason: "form",
        call: { ...call, tool: readForm(isRecord(payload) && payload.tool_input) },
      };
    }
    case "PostToolUse": {
      const call = readCall(payload, cwd);
      return {
        kind: "tool-end",
        call,
        result: resultOf(call, payload),
        response: fieldOf(payload, "tool_result", "text_result_for_llm"),
      };
    }
    case "PostToolUseFailure": {
      const call = readCall(payload, cwd);
      return { kind: "tool-end", call, result: { status: call.tool.kind === "shell" ? "interrupted" : "failed" } };
    }
    case "Notification": {
      const schema = v.object({ notification_type: optionalText, message: optionalText });
      const { notification_type: type, message } = read(schema, payload);
      if (type === "permission_prompt") return { kind: "wait", reason: "permission", message };
      return type === "elicitation_dialog" ? { kind: "wait", reason: "form", message } : undefined;
    }
    case "SubagentStop":
      return { kind: "subagent-stop" };
    case "Stop": {
      if (agentId) return undefined;
      catchUp(transcript, "agentStop", payload);
      const running = [...shellResults(transcript)].filter(([, { status }]) => status === "running");
      const { text: answer, completesTask } = lastAnswer(transcript);
      return {
        kind: "stop",
        answer,
        ...!completesTask && isInAutopilot(transcript) && { goesOn: true },
        background: running.map(([id]) => ({ id, isSubagent: false })),
      };
    }
    case "SessionEnd":
      if (match(v.object({ reason: v.literal("error") }), payload)) catchUp(transcript, "sessionEnd", payload);
      return { kind: "session-end", error: lastError(transcript) };
    default:
      // Claude Code's entries bring more events than ours.
      return undefined;
  }
}
