import type { Config } from "../config/config.ts";
import type { Evidence } from "../workspace/evidence.ts";
import type { GuardFinding } from "../features/guard/rule.ts";
import type { Session } from "../session/session.ts";
import type { Event } from "../model/event.ts";
import type { Facts } from "./facts.ts";

export type StopGate = "report" | "tests";

/** Something wrong with what the agent hands back. */
export interface Fault {
  gate: StopGate;
  rule: string;
  /** The fault, then the next step, for the agent. */
  message: string;
  line?: number;
  /** A fault that is not blocking is a note: it is sent only along with one that is. */
  blocking: boolean;
  /** The answer says what is not so. That is sent back even when a fault of form is not. */
  falseClaim?: boolean;
}

export type Finding =
  | { kind: "fault"; fault: Fault }
  | { kind: "harm"; harm: GuardFinding }
  | { kind: "alert"; state: string; text: string }
  | { kind: "card-note"; text: string }
  | { kind: "tell-agent"; text: string }
  | { kind: "tell-user"; text: string };

/** A gate is a pure function from this to findings. It reads the shellEnv only through facts, and changes nothing. */
export interface GateInput<E extends Event = Event> {
  event: E;
  session: Readonly<Session>;
  evidence(): Evidence;
  facts: Facts;
  config: Config;
  now: number;
}

export function asFindings(faults: Fault[]): Finding[] {
  return faults.map((fault) => ({ kind: "fault", fault }));
}
