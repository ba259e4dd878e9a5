// When the user is called: once for each need.
import { basename } from "node:path";
import { oneLine } from "../../base/printable.ts";
import { maskSecrets } from "../../base/secrets.ts";
import type { Config } from "../../config/config.ts";
import type { AttentionState } from "../../model/attention.ts";
import type { Session } from "../../model/session.ts";
import { stopStands } from "../../model/turn.ts";
import type { Alert } from "../../model/verdict.ts";
import type { Handback } from "../../turn/handback.ts";
import { inboxOf } from "./inbox.ts";
import type { InboxItem } from "./inbox_item.ts";
import { attentionAfterStop, type StopFacts } from "./record.ts";

const LONG_TURN_SECONDS = 60;
const MAX_DETAIL_LENGTH = 2000;

/** For a wait or a question that has just begun, or a turn on which the host has just given up. */
export function alertOnChange(before: Session, after: Session): Alert | undefined {
  const { phase, headline, withheld } = after.attention;
  if (before.attention.phase === "failed" && phase === "ended") return undefined;
  const known = new Set([...before.waits, ...before.attention.items].map(({ id }) => id));
  const open = new Set([...after.waits, ...after.attention.items].map(({ id }) => id));
  const isDue = (id: string): boolean => open.has(id) && (!known.has(id) || id === withheld);
  const item = inboxOf(after, after.updatedAt, "needs-input").find(({ id }) => isDue(id));
  if (item) return alertOf(after, "needs you", item);
  const hasFailed = phase === "failed" && before.attention.phase !== phase;
  return hasFailed ? alertOf(after, "failed", news(after, "failed", headline)) : undefined;
}

/** For a stop that has been decided. */
export function atStop(
  before: Session,
  handback: Handback,
  facts: StopFacts,
  notify: Config["notify"],
  now: number,
): { attention: AttentionState; alert?: Alert } {
  const after = { ...before, attention: attentionAfterStop(before, handback, facts, now) };
  const { turn, proof } = after;
  if (turn.outcome === "blocked") return { attention: after.attention };
  const hasStopped = stopStands(turn) && !facts.goesOn;
  const inbox = inboxOf(after, now, hasStopped ? "done" : "working");
  const known = new Set([...before.attention.announced ?? [], ...before.attention.items.map(({ id }) => id)]);
  // A turn that only talked has left the same work unfinished.
  const isOld = ({ reason }: InboxItem): boolean => reason === "unfinished" && handback.answer.sections.length === 0;
  const isRepeated = ({ id, reason }: InboxItem): boolean =>
    hasStopped && reason === "false-claim" &&
    after.attention.items.some((one) => one.id === id && one.raised === before.sequence);
  const added = inbox.find((item) => (!known.has(item.id) && !isOld(item)) || isRepeated(item));
  const attention = { ...after.attention, announced: inbox.map(({ id }) => id) };
  const seconds = (typeof notify === "object" ? notify.afterSeconds : undefined) ?? LONG_TURN_SECONDS;
  const isLong = hasStopped && attention.announcedTurn !== turn.number && now - turn.startedAt >= seconds * 1000;
  if (!added && !isLong) return { attention };
  const done = proof.tests === "not-needed" ? "done" : `done, tests ${proof.tests}`;
  return {
    attention: hasStopped ? { ...attention, announcedTurn: turn.number } : attention,
    alert: added ? alertOf(after, "needs you", added) : alertOf(after, done, news(after, "done", attention.headline)),
  };
}

/** What stands for an item when nothing is owed. */
function news({ id, host, root, attention }: Session, kind: string, title: string): Alert["item"] {
  return { id: null, session: id, host, cwd: root, kind, title: title || attention.task, detail: "", options: [] };
}

/** An alert can leave the machine, or show on a locked screen. */
function alertOf({ root }: Session, state: string, item: Alert["item"]): Alert {
  const [title, options] = [maskSecrets(item.title), item.options.map(maskSecrets)];
  const listed = options.slice(0, 4).map((option, at) => `${at + 1}. ${oneLine(option, 50)}`).join(" · ");
  return {
    title: oneLine(`${basename(root)}: ${state}`, 80),
    body: [oneLine(title), listed].filter(Boolean).join(" "),
    item: { ...item, title, options, detail: maskSecrets(item.detail).slice(0, MAX_DETAIL_LENGTH) },
  };
}
