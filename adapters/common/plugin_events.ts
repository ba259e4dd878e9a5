// The events that our own plugins send. Installed copies of those stay in use, so a field is never renamed.
import * as v from "valibot";
import type { Event, Happening, Sender, ToolCall, ToolResult } from "../../lib/model/event.ts";
import type { Verdict } from "../../lib/model/verdict.ts";
import {
  fieldOf,
  lenient,
  optionalText,
  permissionRequestOf,
  read,
  readEvent,
  sessionStartOf,
  unknownEvent,
} from "./payload.ts";

type ReadCall = (payload: unknown, cwd: string) => ToolCall;

/** The error of OpenCode 1 for a call that the user, or a rule of theirs, did not allow. */
const REFUSAL = /^(?:Error: )?The user (?:rejected permission|has specified a rule)/;

export function readPluginEvent(payload: unknown, readCall: ReadCall): Event | undefined {
  return readEvent(payload, (sender) => happeningOf(sender, payload, readCall));
}

export function renderForPlugin({ decision, toAgent, toUser, response }: Verdict): object {
  return {
    ...response !== undefined && { response },
    ...decision && { decision: decision.kind, reason: decision.reason },
    ...toAgent && { additionalContext: toAgent },
    ...toUser && { systemMessage: toUser },
  };
}

function happeningOf({ name, cwd }: Sender, payload: unknown, readCall: ReadCall): Happening | undefined {
  const text = (field: string): string | undefined => read(v.object({ [field]: optionalText }), payload)[field];
  switch (name) {
    case "SessionStart":
      return sessionStartOf(payload);
    case "UserPromptSubmit": {
      const prompt = text("prompt");
      const { attached } = read(v.object({ attached: lenient(v.array(v.string())) }), payload);
      if (prompt !== undefined) return { kind: "prompt", text: prompt, ...attached?.length && { attached } };
      const schema = v.object({ finished: lenient(v.array(v.looseObject({ tool_use_id: v.string() }))) });
      const { finished = [] } = read(schema, payload);
      return { kind: "wake", finished: finished.map((one) => ({ callId: one.tool_use_id, result: shellResult(one) })) };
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
      if (fieldOf(payload, "refused") === true || REFUSAL.test(text("error") ?? "")) {
        return { kind: "tool-end", call, result: { status: "interrupted", refused: true } };
      }
      return { kind: "tool-end", call, result: { status: call.tool.kind === "shell" ? "interrupted" : "failed" } };
    }
    case "PermissionRequest":
      return permissionRequestOf(readCall(payload, cwd), payload);
    case "Notification":
      return { kind: "wait", reason: "form", message: text("message") };
    case "PermissionReplied":
      return { kind: "wait-over" };
    case "SubagentStart":
      return { kind: "subagent-start" };
    case "SubagentStop":
      return { kind: "subagent-stop" };
    case "Stop": {
      const tasks = lenient(v.array(v.object({ id: optionalText, type: optionalText })));
      const background = (read(v.object({ background_tasks: tasks }), payload).background_tasks ?? [])
        .map(({ id, type }) => ({ id, isSubagent: type === "subagent" }));
      return { kind: "stop", answer: text("last_assistant_message"), background };
    }
    case "Interrupt":
      return { kind: "interrupt", error: text("error") };
    case "SessionEnd":
      return { kind: "session-end" };
    default:
      throw unknownEvent(name);
  }
}

function resultOf({ tool }: ToolCall, payload: unknown): ToolResult {
  const taskId = fieldOf(payload, "task_id");
  if (typeof taskId === "string") return { status: "running", taskId };
  return tool.kind === "shell" ? shellResult(payload) : { status: fieldOf(payload, "is_error") ? "failed" : "ok" };
}

/** A command that was aborted or timed out has no exit code. */
function shellResult(payload: unknown): ToolResult {
  const schema = v.object({ output: optionalText, exit_code: lenient(v.number()), output_path: optionalText });
  const { output, exit_code: exitCode, output_path: outputFile } = read(schema, payload);
  const status = exitCode === undefined ? "interrupted" : exitCode === 0 ? "ok" : "failed";
  return { status, exitCode, output, outputFile };
}
