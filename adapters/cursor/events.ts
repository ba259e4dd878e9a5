import { resolve } from "node:path";
import * as v from "valibot";
import type { Event, Happening, Sender } from "../../lib/model/event.ts";
import type { Env } from "../../lib/base/paths.ts";
import { fieldOf, isOurOwnMessage, lenient, optionalText, read, sessionId, unknownEvent } from "../common/payload.ts";
import { failureOf, readCall, resultOf } from "./tools.ts";

const senderSchema = v.object({
  hook_event_name: v.string(),
  conversation_id: sessionId,
  workspace_roots: lenient(v.array(v.string())),
  cwd: optionalText,
  tool_input: lenient(v.object({ cwd: optionalText, working_directory: optionalText })),
});

export function parseEvent(payload: unknown, env: Env): Event | undefined {
  const { hook_event_name: name, conversation_id, workspace_roots = [], cwd, tool_input } = read(senderSchema, payload);
  // On Windows a root comes as /c:/…, and a user's hook runs in ~/.cursor.
  const roots = workspace_roots.map((root) => root.replace(/^\/(?=[a-z]:)/i, ""));
  const base = resolve(roots[0] ?? env.CURSOR_PROJECT_DIR ?? ".", cwd ?? "");
  const sender: Sender = {
    name,
    sessionId: conversation_id,
    cwd: resolve(base, tool_input?.working_directory || tool_input?.cwd || ""),
    addedDirs: roots,
  };
  const happening = happeningOf(sender, payload);
  return happening && { ...sender, ...happening };
}

function happeningOf({ name, cwd }: Sender, payload: unknown): Happening | undefined {
  switch (name) {
    case "sessionStart":
      return { kind: "session-start", cause: "new" };
    case "preCompact":
      return { kind: "session-start", cause: "compacted" };
    case "beforeSubmitPrompt": {
      const { prompt: text = "" } = read(v.object({ prompt: optionalText }), payload);
      return isOurOwnMessage(text) ? { kind: "wake", finished: [] } : { kind: "prompt", text };
    }
    case "preToolUse":
      return { kind: "tool-start", call: readCall(payload, cwd) };
    case "postToolUse": {
      const call = readCall(payload, cwd);
      return { kind: "tool-end", call, result: resultOf(call, payload), response: fieldOf(payload, "tool_output") };
    }
    case "postToolUseFailure":
      return { kind: "tool-end", call: readCall(payload, cwd), result: failureOf(payload) };
    case "afterAgentResponse":
      return { kind: "words", text: read(v.object({ text: v.string() }), payload).text };
    case "stop": {
      const { status = "completed" } = read(v.object({ status: optionalText }), payload);
      if (status === "completed") return { kind: "stop", answer: undefined, background: [] };
      return { kind: "interrupt", error: status === "aborted" ? undefined : status };
    }
    case "sessionEnd":
      return { kind: "session-end" };
    default:
      throw unknownEvent(name);
  }
}
