import { join } from "node:path";
import type { Json, PastReader, PastStep } from "../../lib/model/past.ts";
import { isOurOwnMessage } from "../common/payload.ts";
import { pastCall, REFUSED, stepsIn, textOf } from "../common/past.ts";
import { userDir } from "./paths.ts";
import { readCall, shellResultIn } from "./tools.ts";

export const past: PastReader = {
  places: (env) => [join(userDir(env), "session-state")],
  ofRecord: ({ type, data }, file) =>
    type === "session.start" && typeof data?.sessionId === "string"
      ? { session: data.sessionId, steps: () => stepsOf(file) }
      : undefined,
};

/** A subagent's records are in the same file, with an `agentId`. */
function stepsOf(file: string): Iterable<PastStep> {
  const open = new Map<string, Json>();
  /** The calls of the commands that were left running, by their shell's id. */
  const running = new Map<string, string>();
  let cwd = "/";
  return stepsIn(file, function* ({ type, data = {}, id: key, agentId }) {
    if (type.startsWith("session.")) cwd = data.context?.cwd ?? data.cwd ?? cwd;
    if (type === "tool.execution_start") {
      open.set(data.toolCallId, { id: data.toolCallId, name: data.toolName, input: data.arguments });
    }
    if (type === "tool.execution_complete" && open.has(data.toolCallId)) {
      const [call, response] = [pastCall(readCall, open.get(data.toolCallId), cwd), textOf(data.result?.content)];
      open.delete(call.id);
      const ofShell = shellResultIn(response);
      const result = !data.success ? REFUSED : call.tool.kind === "shell" ? ofShell : { status: "ok" } as const;
      if (result.status === "running") running.set(result.taskId!, call.id);
      if (call.name !== "task_complete") {
        yield {
          kind: "call",
          call,
          result,
          response,
          original: call.name === "create" ? null : undefined,
          cwd,
          model: data.model,
          key,
        };
      }
      const callId = call.tool.kind !== "shell" && ofShell.exitCode !== undefined && running.get(ofShell.taskId!);
      if (callId) yield { kind: "wake", finished: [{ callId, result: ofShell }] };
    }
    if (agentId) return;
    if (type === "abort") yield { kind: "interrupt" };
    if (type === "user.message") {
      const isTyped = !data.source && !isOurOwnMessage(data.content);
      // Autopilot goes on by itself, and its answer is the summary at its end.
      if (isTyped) yield { kind: "prompt", text: data.content, cwd, key };
    }
    const text = type === "session.task_complete"
      ? data.summary
      : type === "assistant.message" && !data.toolRequests?.length && data.content;
    if (text) yield { kind: "words", text, cwd, model: data.model, key };
  });
}
