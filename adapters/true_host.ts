// Some hosts also run the entries that were written for another, and send them their own payloads.
import { isRecord } from "../lib/base/is_record.ts";
import type { Env } from "../lib/base/paths.ts";

export interface Borrower {
  host: string;
  /** It runs the other host's user entries too, and not only a project's. */
  runsUserEntries: boolean;
}

/** The host that sent this payload to an entry of `named`, if it is another. Variables alone may be inherited. */
export function borrowerOf(named: string, payload: unknown, env: Env): Borrower | undefined {
  if (!isRecord(payload) || (named !== "claude" && named !== "gemini")) return undefined;
  if (env.QWEN_CODE_SESSION_ID && env.QWEN_CODE_SESSION_ID === payload.session_id) {
    return { host: "qwen", runsUserEntries: false };
  }
  if (named !== "claude") return undefined;
  if ("cursor_version" in payload || "conversation_id" in payload) return { host: "cursor", runsUserEntries: true };
  const { transcript_path: transcript = "events.jsonl" } = payload;
  if ("timestamp" in payload && /[\\/]transcripts[\\/][^\\/]+$/.test(String(transcript))) {
    // VS Code's agent, which the adapter of Copilot serves.
    return { host: "copilot", runsUserEntries: true };
  }
  const isCopilot = "timestamp" in payload && typeof transcript === "string" && transcript.endsWith("events.jsonl");
  return isCopilot ? { host: "copilot", runsUserEntries: false } : undefined;
}
