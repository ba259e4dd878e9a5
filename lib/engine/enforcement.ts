import type { Config } from "../config/config.ts";
import type { Enforcement, Gate } from "../model/finding.ts";
import { stopIn } from "../turn/queue.ts";
import type { EventContext } from "./context.ts";
import type { SessionHandle } from "./session.ts";

/** `auto` blocks only where that cannot cost the answer. Nothing blocks while the count of blocks cannot be saved. */
export function enforcement(
  { capabilities }: EventContext,
  { config, remembers, session }: SessionHandle,
): Enforcement {
  // An agent that the user has stopped can run nothing that would mend a fault.
  if (stopIn(session.queue)) return { report: false, tests: false };
  const enforces = ({ mode }: Config[Gate]): boolean =>
    remembers && (mode === "block" || (mode === "auto" && capabilities().blockKeepsAnswer));
  return { report: enforces(config.report), tests: enforces(config.tests) };
}
