import { join, resolve } from "node:path";
import type { Json, PastReader, PastStep } from "../../lib/model/past.ts";
import { isOurOwnMessage } from "../common/payload.ts";
import { pastCall, REFUSED, stepsIn, textOf } from "../common/past.ts";
import { userDir } from "./paths.ts";
import { readCall, resultOf } from "./tools.ts";

export const past: PastReader = {
  places: (env) => [join(env.QWEN_RUNTIME_DIR || userDir(env), "projects")],
  ofRecord: ({ sessionId, message, provenance, isSidechain }, file) =>
    typeof sessionId === "string" && (provenance !== undefined || Array.isArray(message?.parts))
      ? { session: sessionId, isSubagent: isSidechain === true, steps: () => stepsOf(file) }
      : undefined,
};

function stepsOf(file: string): Iterable<PastStep> {
  const open = new Map<string, Json>();
  return stepsIn(file, function* ({ type, message, provenance = "real_user", cwd, model, uuid: key, toolCallResult }) {
    const parts: Json[] = message?.parts ?? [];
    // The files that a prompt names follow as further parts.
    const text = textOf(type === "user" ? parts.slice(0, 1) : parts);
    if (type === "user") {
      yield provenance === "real_user" && !isOurOwnMessage(text)
        ? { kind: "prompt", text, cwd, key }
        : { kind: "wake", finished: [] };
    }
    if (type === "assistant" && text !== "") yield { kind: "words", text, cwd, model, key };
    for (const { functionCall: use, functionResponse: reply } of parts) {
      if (use) open.set(use.id, { id: use.id, name: use.name, input: use.args, model });
      const started = reply && open.get(reply.id);
      if (!started) continue;
      open.delete(reply.id);
      const [call, { output, error }] = [pastCall(readCall, started, cwd), reply.response];
      const result = toolCallResult?.executionStatus === "not_started"
        ? REFUSED
        : resultOf(call, { tool_response: { llmContent: output }, error });
      yield {
        kind: "call",
        call,
        result,
        response: textOf(output ?? error),
        original: toolCallResult?.resultDisplay?.originalContent,
        delegates: call.name === "agent",
        cwd: resolve(cwd, started.input?.directory ?? ""),
        model: started.model,
        key,
      };
    }
  });
}
