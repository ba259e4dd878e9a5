// Gets the user's queued notes, and their order to stop, to a working agent.
import type { Event } from "../model/event.ts";
import type { Session } from "../model/session.ts";
import { stopStands } from "../model/turn.ts";
import { BLOCK_OPENING } from "../model/verdict.ts";
import { afterNotes, afterUserStop } from "../features/attention/record.ts";
import { setSteered } from "../store/steering.ts";
import { isSteering, notesIn, stopIn } from "../turn/queue.ts";
import { withNotes } from "../turn/record.ts";
import type { EventContext } from "./context.ts";
import type { Reply } from "./reply.ts";
import type { SessionHandle } from "./session.ts";

const STOP_NOW = "The user has stopped this turn, so this call did not run, and no other will. " +
  "Say in a few lines what is done and what is not, and end your turn.";

/** Every call is refused until the turn ends, since no reply halts an agent in every host. */
export function refuseCall(handle: SessionHandle): Reply {
  handle.update((before) => {
    const session = handle.record(before, { denied: true });
    const queue = session.queue.map((one) => one.kind === "stop" ? { ...one, arrived: true } : one);
    return { ...session, queue, attention: afterUserStop(session.attention) };
  });
  return { decision: { kind: "deny", reason: STOP_NOW } };
}

/** Adds the notes that this event can carry to its reply, and ends an order to stop that has done its work. */
export function steered(context: EventContext, handle: SessionHandle, reply: Reply): Reply {
  const { event, now } = context;
  let notes: string[] = [];
  handle.update((session) => {
    const stays = stopIn(session.queue) !== undefined && !endsStop(event, session, reply);
    notes = canCarry(context, session, reply) ? notesIn(session.queue) : [];
    const queue = session.queue.filter(({ kind }) => kind === "stop" ? stays : kind !== "note" || notes.length === 0);
    setSteered(handle.store.dir, session.host, session.id, queue.some(isSteering));
    if (notes.length === 0) return queue.length === session.queue.length ? session : { ...session, queue };
    const turn = withNotes(session.turn, notes, event.kind === "stop");
    return { ...session, queue, turn, attention: afterNotes(session.attention, notes, now) };
  });
  if (notes.length === 0) return reply;
  const text = notes.map((note) => `The user has sent you this note. Act on it:\n${note}`).join("\n");
  if (event.kind !== "stop") return { ...reply, toAgent: [...reply.toAgent ?? [], text] };
  // Where a host sends this back as a prompt, the opening tells it from the user's typing, so it grants nothing.
  const reason = `${reply.decision?.reason ?? BLOCK_OPENING}\n${text}`;
  return { ...reply, decision: { kind: "block", reason }, alert: reply.alert?.item.id ? reply.alert : undefined };
}

function endsStop({ kind, agentId }: Event, { turn, attention }: Session, { isTyped }: Reply): boolean {
  if (agentId) return false;
  return kind === "stop" ? stopStands(turn) : isTyped === true || attention.phase !== "working";
}

function canCarry({ event, capabilities }: EventContext, { queue }: Session, { isTyped }: Reply): boolean {
  if (event.agentId || (stopIn(queue) && !isTyped)) return false;
  if (event.kind === "stop") return true;
  const goesOn = event.kind === "tool-end" ? event.result.status !== "interrupted" : isTyped === true;
  return goesOn && !capabilities().dropsContext;
}
