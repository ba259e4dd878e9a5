// An agent's true state: what its events have told, held against its process and the host's own files.
import type { Env } from "../../base/paths.ts";
import { isAlive } from "../../base/processes.ts";
import { runTmux, serverAt } from "../../base/tmux.ts";
import type { Adapter } from "../../model/adapter.ts";
import type { Cause, State } from "../../model/attention.ts";
import type { Session } from "../../model/session.ts";
import { gaveUp } from "./warnings.ts";

/** With no process to watch, an agent that has been silent for this long is taken to be gone. */
const SILENCE_MS = 30 * 60 * 1000;
/** A host updates its own files and its screen a moment after it has told us. */
const SETTLE_MS = 1500;
/** A process id is not given out again at once, so for an idle agent the costlier check can wait. */
const CLOSE_LOOK_MS = 5 * 60 * 1000;
const USAGE_LIMIT = /(?:rate|usage)[ _]limit|quota|billing|credit balance|RESOURCE_EXHAUSTED|\b429\b/i;

export interface Standing {
  state: State;
  cause?: Cause;
  /** It takes the place of the headline. */
  why?: string;
}

export function stateOf(session: Session, adapter: Adapter | undefined, env: Env, now: number): Standing {
  const { waits, turn, attention: { phase, process, headline, tmux } } = session;
  if (phase === "ended") return { state: "ended" };
  const quiet = now - session.updatedAt;
  const busy = phase === "working" || waits.length > 0;
  const isGone = process && !isAlive(process, busy || quiet > CLOSE_LOOK_MS);
  if (isGone && !busy) return { state: "ended" };

  const screen = (): string | undefined =>
    tmux && !isGone && quiet > SETTLE_MS
      ? runTmux([...serverAt(tmux.socket), "capture-pane", "-p", "-t", tmux.pane], env)
      : undefined;
  const seen = adapter?.sighting?.(session, screen);
  if (seen?.cause === "api-error") return failed(gaveUp(seen.why!));
  if (isGone) return { state: "stale", cause: "process-gone", why: "Its process is gone" };
  if (seen && waits.length === 0 && (process || seen.state !== "working" || quiet <= SILENCE_MS)) return seen;
  const interrupted: Standing = { state: "stale", cause: "interrupted", why: "Interrupted" };
  if (!busy) return phase === "failed" ? failed(headline) : phase === "interrupted" ? interrupted : { state: "done" };

  const activity = quiet > SETTLE_MS ? adapter?.activity?.(session, env) : undefined;
  if (activity === "idle" && turn.outcome !== "waiting") return interrupted;
  if (waits.length > 0) {
    // No event says that the user approved a long command, but the host is busy again.
    if (activity === "busy" && waits.every(({ agentId }) => !agentId)) return { state: "working" };
    return { state: "needs-input", cause: waits[0]!.kind === "decision" ? "question" : "permission" };
  }
  if (activity === "waiting") return { state: "needs-input", cause: "permission", why: "A dialog waits for you" };
  if (!process && quiet > SILENCE_MS) return { state: "stale", cause: "silent", why: "No sign of life" };
  return { state: "working", cause: turn.outcome === "waiting" ? "background" : undefined };
}

function failed(why: string): Standing {
  return { state: "stale", cause: USAGE_LIMIT.test(why) ? "usage-limit" : "api-error", why };
}
