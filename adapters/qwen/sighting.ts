import * as v from "valibot";
import { linesFromEnd } from "../../lib/base/json_lines.ts";
import type { Sighting } from "../../lib/model/attention.ts";
import type { Session } from "../../lib/model/session.ts";
import { firstMatch, optionalText } from "../common/payload.ts";

const SEARCHED_BYTES = 256 * 1024;

/** No event tells of a request that is being retried. Each failure that outlasts the first quick tries has a line. */
export function sighting({ id, attention: { phase }, calls, transcript = "" }: Session): Sighting | undefined {
  if (phase !== "working" || calls.length > 0) return undefined;
  // A subagent's requests, and those that the host makes for itself, have other ids.
  const uiEvent = v.object({ prompt_id: v.pipe(v.string(), v.startsWith(`${id}####`)), error_message: optionalText });
  const schema = v.union([
    v.object({ type: v.picklist(["user", "assistant", "tool_result"]) }),
    v.object({ systemPayload: v.object({ uiEvent }) }),
  ]);
  const last = firstMatch(schema, linesFromEnd(transcript, '"type"', SEARCHED_BYTES));
  const error = last && "systemPayload" in last && last.systemPayload.uiEvent.error_message;
  return error ? { state: "stale", cause: "api-error", why: `${error} (it is being retried)` } : undefined;
}
