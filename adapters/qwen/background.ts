// No event tells how a background command ended. The host keeps that in a file, which the transcript names.
import * as v from "valibot";
import { linesFromEnd } from "../../lib/base/json_lines.ts";
import { valueIn } from "../../lib/base/read_json.ts";
import type { ToolResult } from "../../lib/model/event.ts";
import { match, optionalText } from "../common/payload.ts";

const SEARCHED_BYTES = 2 * 1024 * 1024;

/** The id of a command that was started in the background, or that the user has moved there with Ctrl+B. */
export function backgroundIdIn(result: string): string | undefined {
  return (/^(?:Background shell|Monitor) started\.\n(?:\w+ )?id: (\S+)/i.exec(result) ??
    /^Foreground command "[^]*" promoted to background as (\S+)\.\n/.exec(result))?.[1];
}

/** How each background command of the session stands, by its id. */
export function backgroundResults(transcript: string): Map<string, ToolResult> {
  const part = v.object({ functionResponse: v.object({ response: v.object({ output: v.string() }) }) });
  const schema = v.object({ message: v.object({ parts: v.array(part) }) });
  const results = new Map<string, ToolResult>();
  for (const line of linesFromEnd(transcript, "status file: ", SEARCHED_BYTES)) {
    for (const { functionResponse } of match(schema, line)?.message.parts ?? []) {
      const { output } = functionResponse.response;
      const [, outputFile, statusFile] = /^[^]*(?:output file|saved to): (.+)\nstatus file: (.+)/.exec(output) ?? [];
      const id = backgroundIdIn(output);
      if (id && statusFile) results.set(id, { ...resultIn(statusFile), outputFile });
    }
  }
  return results;
}

function resultIn(statusFile: string): ToolResult {
  const { status, error } = match(v.object({ status: v.string(), error: optionalText }), valueIn(statusFile)) ?? {};
  if (status === "running") return { status };
  if (status === "completed") return { status: "ok", exitCode: 0 };
  const code = /^exited with code (\d+)/.exec(error ?? "")?.[1];
  return code ? { status: "failed", exitCode: Number(code) } : { status: status ? "interrupted" : "unknown" };
}
