// No event tells how a background command ended. The host keeps that in a file, which the transcript names.
import * as v from "valibot";
import { linesFromEnd } from "../../lib/base/json_lines.ts";
import { valueIn } from "../../lib/base/read_json.ts";
import type { ToolResult } from "../../lib/model/event.ts";
import { match, optionalText } from "../common/payload.ts";

const STARTED = /^Background shell started\.\nid: (\S+)\n.*\noutput file: (.+)\nstatus file: (.+)/;
const SEARCHED_BYTES = 2 * 1024 * 1024;

/** How each background command of the session stands, by its id. */
export function backgroundResults(transcript: string): Map<string, ToolResult> {
  const part = v.object({ functionResponse: v.object({ response: v.object({ output: v.string() }) }) });
  const schema = v.object({ message: v.object({ parts: v.array(part) }) });
  const results = new Map<string, ToolResult>();
  for (const line of linesFromEnd(transcript, "Background shell started.", SEARCHED_BYTES)) {
    for (const { functionResponse } of match(schema, line)?.message.parts ?? []) {
      const [, id, outputFile, statusFile] = STARTED.exec(functionResponse.response.output) ?? [];
      if (id) results.set(id, { ...resultIn(statusFile!), outputFile });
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
