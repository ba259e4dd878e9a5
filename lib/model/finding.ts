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
  /** What the record shows, as a sentence for the user. It does not repeat the claim. The tests gate always gives it. */
  fact?: string;
  /** The words of the answer that the fact contradicts, masked and on one line. */
  said?: string;
  /** A fingerprint of the change that it is about. The agent is asked once for each. */
  about?: string;
}

/** A finding in words for a person. Undefined where there is only the message to the agent. */
export function describeFinding({ said, fact }: Pick<Finding, "said" | "fact">): string | undefined {
  return said && fact
    ? `Said "${said.replace(/^\*\*(.*?)\.?(?:\*\*)?$/, "$1")}", but ${
      fact.replace(/^(?:No|Only|The|A)\b/, (word) => word.toLowerCase())
    }`
    : fact;
}

/** For each gate, whether its findings are sent back or only recorded. */
export type Enforcement = Record<Gate, boolean>;
