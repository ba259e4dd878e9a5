/** Starts all that we say, so that the agent and the user know who speaks. */
export const SIGNATURE = "handback: ";
export const BLOCK_OPENING = "This turn cannot end yet.";

/** What we tell the host. An empty verdict decides nothing; there is no "allow". */
export interface Verdict {
  /** `block` sends a stop or a prompt back; `deny` refuses a tool call, and `ask` leaves it to the user. */
  decision?: { kind: "block" | "deny" | "ask"; reason: string };
  /** For the agent's context. */
  toAgent?: string;
  /** Shown to the user, and not to the agent. */
  toUser?: string;
  /** For the host to pass on to the user's terminal. */
  alert?: Alert;
  /** Takes the place of a call's `response`, and has its shape. */
  response?: unknown;
  /** A line to add to the card that the agent is about to show. */
  cardNote?: string;
}

/** It has no secret. The title and the body are one safe line each. */
export interface Alert {
  title: string;
  body: string;
  /** As in the inbox. The end of a turn that leaves nothing there has no id. */
  item: {
    id: string | null;
    session: string;
    host: string;
    cwd: string;
    kind: string;
    title: string;
    detail: string;
    options: string[];
  };
}

/** OSC 9. Without the signature, text that began with a digit and a semicolon would be read as another command. */
export function notificationSequence({ title, body }: Alert): string {
  return `\u001b]9;${SIGNATURE}${title}: ${body}\u0007`;
}
