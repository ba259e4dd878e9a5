import type { Sighting } from "../../lib/model/attention.ts";
import type { Session } from "../../lib/model/session.ts";
import { lastError } from "./transcript.ts";

/** A box at the foot of the screen that offers to try again or to change the model, and to stop. */
const QUOTA_DIALOG = /╭─+╮[\s│]*([^│]+)│[^╭]*\d\. (?:Keep trying|Switch to|Upgrade)[^╭]*\d\. Stop\b[^╭]*╯\s*$/;

/** The quota dialog fires no event and writes no line, so only the screen shows it. */
export function sighting(
  { attention: { phase }, calls, transcript = "" }: Session,
  screen: () => string | undefined,
): Sighting | undefined {
  const why = phase === "working" && calls.length === 0 && QUOTA_DIALOG.exec(screen() ?? "")?.[1]?.trim();
  if (why) return { state: "needs-input", cause: "usage-limit", why };
  // The error's line can be written just after the stop.
  const error = phase === "done" && lastError(transcript);
  return error ? { state: "stale", cause: "api-error", why: error } : undefined;
}
