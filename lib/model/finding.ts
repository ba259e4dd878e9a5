export type Gate = "report" | "tests";

/** Something wrong with what the agent hands back. */
export interface Finding {
  gate: Gate;
  rule: string;
  /** The fault, then the next step, for the agent. */
  message: string;
  line?: number;
  /** A finding that is not blocking is a note: it is sent only along with one that is. */
  blocking: boolean;
  /** The answer says what is not so. That is sent back even when a fault of form is not. */
  falseClaim?: boolean;
  /** What is so instead, for the user. It does not repeat the claim. */
  fact?: string;
}

/** For each gate, whether its findings are sent back or only recorded. */
export type Enforcement = Record<Gate, boolean>;
