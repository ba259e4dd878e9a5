// Records events: one that is being handled, and those that wait in the journal.
import { recordInAttention } from "../features/attention/record.ts";
import { recordInGuard } from "../features/guard/record.ts";
import { recordInProof } from "../features/proof/record.ts";
import type { Occurrence, Step } from "../model/occurrence.ts";
import { newSession, type Session, turnAsItEnded } from "../model/session.ts";
import { type JournalLine, mayHaveUnread, takeFromJournal } from "../store/journal.ts";
import { nextSequence } from "../store/marks.ts";
import { addSession, findSession, saveSession } from "../store/sessions.ts";
import type { Store } from "../store/store.ts";
import { keepTurn, saveAnswer } from "../store/turns.ts";
import { answerOf } from "../turn/handback.ts";
import { recordProgress, timingOf } from "../turn/record.ts";
import { recordRelays } from "../turn/relayed.ts";
import { recordInWorkspace } from "../workspace/record.ts";
import { type EventContext, isolated } from "./context.ts";

export type WaitingEvent = Pick<JournalLine, "host" | "session" | "root" | "occurrence" | "fileTime">;

type Errors = Pick<EventContext, "internalErrors">;

/** The session after an event. Each owner gives its own slice. The caller holds a transaction, and saves the result. */
export function record(context: Errors, store: Store, before: Session, occurrence: Occurrence): Session {
  const step: Step = { ...occurrence, sequence: nextSequence(store), timing: timingOf(before, occurrence) };
  const after: Session = { ...before, ...recordProgress(before, step) };
  if (after.turn.number > before.turn.number && (before.turn.number > 0 || before.turn.outcome)) {
    keepTurn(store, before.key, turnAsItEnded(before));
  }
  const { event, deferred, at } = step;
  const answer = deferred && event.kind === "stop" && !event.agentId && answerOf(event, before.turn);
  if (answer) saveAnswer(store, before.key, before.turn.number, at, answer);
  recordRelays(store, before.key, step);
  return {
    ...after,
    guard: isolated(context, "guard", () => recordInGuard(after.guard, step)) ?? after.guard,
    workspace: isolated(context, "workspace", () => recordInWorkspace(store, before, after, step)) ?? after.workspace,
    proof: isolated(context, "tests gate", () => recordInProof(before, after, step)) ?? after.proof,
    attention: isolated(context, "board", () => recordInAttention(before, after, step)) ?? after.attention,
  };
}

/** Whether no line waits in the journal. It takes no lock. */
export function isFolded(context: Errors, store: Store): boolean {
  return isolated(context, "reading of the journal", () => mayHaveUnread(store)) === false;
}

/** The caller holds a transaction. */
export function foldJournal(context: Errors, store: Store): void {
  const unread = isolated(context, "reading of the journal", () => takeFromJournal(store));
  if (unread?.damaged) context.internalErrors.add(`The journal had ${unread.damaged} damaged line(s), now skipped.`);
  recordLines(context, store, unread?.lines ?? []);
}

/** A line that cannot be recorded is skipped. */
export function recordLines(context: Errors, store: Store, lines: WaitingEvent[]): void {
  const sessions = new Map<string, Session>();
  for (const { host, session: id, root, occurrence, fileTime } of lines) {
    isolated(context, "recording of a waiting event", () => {
      const before = sessions.get(`${host} ${id}`) ?? findSession(store, host, id) ??
        addSession(store, newSession(host, id, root, occurrence!.at));
      sessions.set(`${host} ${id}`, record(context, store, before, { ...occurrence!, fileTime }));
    });
  }
  for (const session of sessions.values()) saveSession(store, session);
}
