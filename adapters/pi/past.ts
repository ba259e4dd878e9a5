import { join } from "node:path";
import type { ToolResult } from "../../lib/model/event.ts";
import type { Json, PastReader, PastStep } from "../../lib/model/past.ts";
import { pastCall, REFUSED, resultWithCode, stepsIn, textOf } from "../common/past.ts";
import { userDir } from "./paths.ts";
import { readCall } from "./tools.ts";

export const past: PastReader = {
  places: (env) => [env.PI_CODING_AGENT_SESSION_DIR || join(userDir(env), "sessions")],
  ofRecord: ({ type, id, cwd }, file) =>
    type === "session" && typeof id === "string" && typeof cwd === "string"
      ? { session: id, steps: () => stepsOf(file, cwd) }
      : undefined,
};

/** A fork repeats the records with their ids and times. */
function stepsOf(file: string, cwd: string): Iterable<PastStep> {
  const open = new Map<string, Json>();
  return stepsIn(file, function* ({ type, id, timestamp, message }) {
    if (type !== "message") return;
    const { role, content, model, stopReason, toolCallId, isError } = message;
    const [text, key] = [textOf(content), `${id} ${timestamp}`];
    if (role === "user") yield { kind: "prompt", text, cwd, key };
    if (role === "assistant") {
      if (text !== "") yield { kind: "words", text, cwd, model, key };
      if (stopReason === "aborted" || stopReason === "error") yield { kind: "interrupt" };
      for (const { type, id, name, arguments: input } of content) {
        if (type === "toolCall") open.set(id, { id, name, input, model });
      }
    }
    const started = role === "toolResult" && open.get(toolCallId);
    if (!started) return;
    open.delete(toolCallId);
    const call = pastCall(readCall, started, cwd);
    const result = call.tool.kind === "shell"
      ? shellResult(text, isError)
      : isError
      ? REFUSED
      : { status: "ok" } as const;
    yield { kind: "call", call, result, response: text, cwd, model: started.model, key };
    // The transcript leaves out the calls that a script made.
    if (call.name === "codemode") yield { kind: "unseen" };
  });
}

/** An error with no word of the command's end is a refusal. */
function shellResult(text: string, isError: boolean): ToolResult {
  if (!isError) return resultWithCode(0, text);
  const ending = [...text.matchAll(/^Command (?:exited with code (\d+)|aborted|timed out|terminated)/gm)].at(-1);
  return ending ? resultWithCode(ending[1] && Number(ending[1]), text) : REFUSED;
}
