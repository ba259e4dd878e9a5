// When the user is called.
import { basename } from "node:path";
import { oneLine } from "../../base/printable.ts";
import type { Config } from "../../config/config.ts";
import type { AttentionState, OwedItem } from "../../model/attention.ts";
import type { Session } from "../../model/session.ts";
import { stopStands } from "../../model/turn.ts";
import type { Alert } from "../../model/verdict.ts";
import type { Handback } from "../../turn/handback.ts";
import { inboxOf } from "./inbox.ts";
import { attentionAfterStop } from "./record.ts";

const LONG_TURN_SECONDS = 60;

/** For a wait that has just begun, or a turn on which the host has just given up. */
export function alertOnChange(before: Session, after: Session): Alert | undefined {
  const wait = after.waits.find(({ id }) => !before.waits.some((known) => known.id === id));
  if (wait) return alertOf(after, "needs you", wait.title);
  const { phase, headline } = after.attention;
  return phase === "failed" && before.attention.phase !== phase ? alertOf(after, "failed", headline) : undefined;
}

/** For a stop that has been decided. A turn's end is announced once. */
export function atStop(
  before: Session,
  handback: Handback,
  found: Omit<OwedItem, "id">[],
  notify: Config["notify"],
  now: number,
): { attention: AttentionState; alert?: Alert } {
  const after = { ...before, attention: attentionAfterStop(before, handback, found, now) };
  const { attention, turn, proof } = after;
  const added = attention.items.some(({ id }) => !before.attention.items.some((known) => known.id === id));
  const [owed] = inboxOf(after, now);
  const isFirstEnd = stopStands(turn) && attention.announcedTurn !== turn.number;
  const seconds = (typeof notify === "object" ? notify.afterSeconds : undefined) ?? LONG_TURN_SECONDS;
  const worthTelling = owed || attention.unfinished || (proof.tests === "failed" && turn.reportDue) ||
    now - turn.startedAt >= seconds * 1000;
  if (!added && !(isFirstEnd && worthTelling)) return { attention };
  const done = proof.tests === "not-needed" ? "done" : `done, tests ${proof.tests}`;
  const state = owed ? "needs you" : attention.unfinished ? "stopped with work in progress" : done;
  return {
    attention: { ...attention, announcedTurn: turn.number },
    alert: alertOf(after, state, owed?.title ?? attention.headline),
  };
}

function alertOf({ root, attention }: Session, state: string, text: string): Alert {
  return { title: oneLine(`${basename(root)}: ${state}`, 80), body: oneLine(text || attention.task) };
}
