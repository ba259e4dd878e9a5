import { stringsIn } from "../../lib/base/secret_values.ts";
import type { Event } from "../../lib/model/event.ts";
import type { Verdict } from "../../lib/model/verdict.ts";

/** The output format that Claude Code and Codex share. `extra` joins `hookSpecificOutput`. */
export function renderHookOutput({ decision, toAgent, toUser }: Verdict, event: Event, extra: object = {}): object {
  const specific = {
    ...decision && decision.kind !== "block" &&
      { permissionDecision: decision.kind, permissionDecisionReason: decision.reason },
    ...toAgent && { additionalContext: toAgent },
    ...extra,
  };
  return {
    ...decision?.kind === "block" && { decision: "block", reason: decision.reason },
    ...toUser && { systemMessage: toUser },
    ...Object.keys(specific).length > 0 && { hookSpecificOutput: { hookEventName: event.name, ...specific } },
  };
}

/** For a host in which a result can only be replaced by an error. `ending` is what the host would have said of it. */
export function resultAsText({ response, toAgent }: Verdict, ending?: string): string {
  const note = "handback: This is no error. The call ran, and its whole result follows.";
  return [note, stringsIn(response).join("\n"), ending, toAgent].filter(Boolean).join("\n");
}
