import { basename, dirname, join, resolve } from "node:path";
import { headOf } from "../../lib/base/json_lines.ts";
import type { Json, PastLog, PastReader, PastStep } from "../../lib/model/past.ts";
import { isOurOwnMessage } from "../common/payload.ts";
import { pastCall, REFUSED, stepsIn, textOf } from "../common/past.ts";
import { userDir } from "./paths.ts";
import { readCall, resultOf } from "./tools.ts";

export const past: PastReader = {
  places: (env) => [join(userDir(env), "tmp")],
  ofRecord: logOf,
  // Older versions kept a session as one document.
  ofDocument: logOf,
};

function logOf({ sessionId, startTime, type, kind, messages }: Json, file: string): PastLog | undefined {
  if (typeof sessionId !== "string" || typeof startTime !== "string" || type !== undefined) return undefined;
  const isSubagent = kind === "subagent";
  const project = dirname(dirname(isSubagent ? dirname(file) : file));
  // No record has a folder.
  const steps = (): Iterable<PastStep> =>
    stepsOf(Array.isArray(messages) ? messages : file, headOf(join(project, ".project_root"), 4096).trim() || project);
  return { session: isSubagent ? basename(dirname(file)) : sessionId, isSubagent, steps };
}

/** A message is written again each time that it grows, so a call is taken when it first has a result. */
function stepsOf(source: string | Json[], cwd: string): Iterable<PastStep> {
  const taken = new Set<string>();
  const isNew = (id: string): boolean => !taken.has(id) && Boolean(taken.add(id));
  return stepsIn(source, function* ({ id, type, content, displayContent, toolCalls = [], model }) {
    const text = textOf(displayContent ?? content).replace(/^<hook_context>[^]*?<\/hook_context>\s*/, "");
    if (type === "user" && text !== "" && !/^\s*<(?:session_context|state_snapshot)/.test(text) && isNew(id)) {
      yield isOurOwnMessage(text) ? { kind: "wake", finished: [] } : { kind: "prompt", text, cwd, key: id };
    }
    // The reply to a compaction's summary has no model.
    if (type !== "gemini" || !model) return;
    if (text !== "" && toolCalls.length === 0) yield { kind: "words", text, cwd, model, key: id };
    for (const { id, name, args, status, result, resultDisplay: shown } of toolCalls) {
      if (!/^(?:success|error|cancelled)$/.test(status) || !isNew(id)) continue;
      const call = pastCall(readCall, { id, name, input: args }, cwd);
      const { output, error } = result?.[0]?.functionResponse?.response ?? {};
      const response = textOf(output ?? error);
      const ended = status === "cancelled"
        ? REFUSED
        : resultOf(call, { tool_response: { llmContent: response, error } });
      const original = shown?.isNewFile ? null : shown?.originalContent;
      yield {
        kind: "call",
        call,
        result: ended,
        response,
        original,
        cwd: resolve(cwd, args?.dir_path ?? ""),
        model,
        key: id,
      };
    }
  });
}
