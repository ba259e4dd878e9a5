// What the readers of past sessions share.
import { recordsIn } from "../../lib/base/json_lines.ts";
import type { ToolCall, ToolResult } from "../../lib/model/event.ts";
import type { Json, PastHappening, PastStep } from "../../lib/model/past.ts";

/** The steps of a file of JSON lines, or of other records. `read` may keep earlier ones. One that trips it is unseen. */
export function* stepsIn(
  source: string | Iterable<Json>,
  read: (record: Json) => Iterable<PastHappening & Partial<PastStep>>,
): Generator<PastStep> {
  let at = 0;
  for (const record of typeof source === "string" ? recordsIn<Json>(source) : source) {
    try {
      for (const step of read(record)) {
        const texts = [
          step.cwd ?? "",
          step.model ?? "",
          "text" in step ? step.text : "",
          "original" in step ? step.original ?? "" : "",
        ];
        if (texts.some((text) => typeof text !== "string")) throw new Error("not text");
        yield Object.assign(step, { at: at = new Date(record.timestamp).getTime() || at });
      }
    } catch {
      yield { kind: "unseen", at };
    }
  }
}

/** The text of a message that is a string or a list of parts. */
export function textOf(content: Json): string {
  if (!Array.isArray(content)) return typeof content === "string" ? content : "";
  return content.flatMap((part) => typeof part?.text === "string" && !part.thought ? part.text : []).join("\n");
}

/** A call as the host's hooks would have had it. */
export function pastCall(
  readCall: (payload: unknown, cwd: string) => ToolCall,
  { id, name, input }: { id: string; name: string; input: unknown },
  cwd: string,
): ToolCall {
  return readCall({ tool_use_id: id, tool_name: name, tool_input: input }, cwd);
}

export const REFUSED: ToolResult = { status: "interrupted", refused: true };

export function resultWithCode(exitCode: unknown, output: string): ToolResult {
  if (typeof exitCode !== "number" || exitCode < 0) return { status: "interrupted", output };
  return { status: exitCode === 0 ? "ok" : "failed", exitCode, output };
}
