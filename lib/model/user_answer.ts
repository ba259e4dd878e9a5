import type { Session } from "./session.ts";
import type { Wait } from "./turn.ts";

/** What the user says to a wait. `picks` has one text for each question of a card. */
export type UserAnswer = { kind: "approve" } | { kind: "deny"; reason?: string } | { kind: "pick"; picks: string[] };

export interface Delivery {
  /** The host has confirmed it. */
  delivered: boolean;
  /** It waits for the agent's hooks to pass it on. */
  queued?: boolean;
  /** The turn in which the agent acts on it. */
  turn?: number;
  /** It is known that no part of it has reached the host. */
  untouched?: boolean;
  /** What happened, as a sentence for the user. */
  why: string;
}

/** A host's own way in from outside. */
export interface Channel {
  answer(session: Session, wait: Wait, answer: UserAnswer): Promise<Delivery>;
  /** Undefined when this session has no such way in, and nothing was sent. */
  prompt(session: Session, text: string): Promise<Delivery | undefined>;
}

export const NO_LONGER_OPEN: Delivery = {
  delivered: false,
  why: "That request has been answered or replaced meanwhile, so nothing was sent.",
};
