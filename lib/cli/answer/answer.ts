// Gets the user's answer to one agent: finds the one item that it is for, sends it, and logs it.
import { loadAdapters } from "../../../adapters/hosts.ts";
import { messageOf } from "../../base/errors.ts";
import { oneLine } from "../../base/printable.ts";
import { maskSecrets } from "../../base/secrets.ts";
import type { InboxItem } from "../../features/attention/inbox.ts";
import { withoutItem } from "../../features/attention/record.ts";
import { type Row, rowOf } from "../../features/attention/rows.ts";
import { isQuestion } from "../../features/attention/settle.ts";
import { updateSession } from "../../store/sessions.ts";
import type { Session } from "../../model/session.ts";
import { type Delivery, NO_LONGER_OPEN } from "../../model/user_answer.ts";
import { appendLog } from "../../store/log/append.ts";
import { shortIdsIn } from "../../store/short_ids.ts";
import type { Store } from "../../store/store.ts";
import { UsageError } from "../command.ts";
import { refuseInsideAgent } from "../only_for_users.ts";
import { answerCode } from "./code.ts";
import { picksIn, promptFor } from "./picks.ts";
import { sendPrompt } from "./prompt.ts";
import { type Recipient, recipientOf } from "./recipient.ts";
import { NO_ITEM, type Request } from "./request.ts";
import { answerWait } from "./wait.ts";

export async function answerAgent(store: Store, session: Session, request: Request): Promise<Delivery> {
  refuseInsideAgent(store, request.verb);
  const adapters = await loadAdapters();
  const row = rowOf(session, adapters, process.env, Date.now(), shortIdsIn(store).get(session.id));
  const item = itemFor(row, request);
  if (item && "delivered" in item) return item;
  const { delivered, why } = await send(recipientOf(store, row, adapters), item, request).catch((error) => {
    if (error instanceof UsageError) throw error;
    return { delivered: false, why: `The host did not confirm it: ${oneLine(messageOf(error))}.` };
  });

  const { verb } = request;
  const text = request.text && oneLine(maskSecrets(request.text.slice(0, 2000)), 400);
  const summary = oneLine(
    `${verb}${delivered ? "" : " (not delivered)"}: ${[item?.title, text].filter(Boolean).join(": ")}`,
  );
  const { host, id, root: cwd } = session;
  const detail = { verb, item: item?.id, title: item?.title, text, delivered, why };
  store.transaction(() =>
    appendLog(store, store.dir, [{ at: Date.now(), host, session: id, cwd, kind: "answer", summary, detail }])
  );
  return { delivered, why: delivered ? why : `${why} To go there: handback jump ${oneLine(row.shortId)}` };
}

/** Undefined for a reply that is simply the next prompt. */
function itemFor({ inbox, shortId }: Row, { verb, item: id }: Request): InboxItem | Delivery | undefined {
  const fits = ({ kind }: InboxItem): boolean => (kind === "permission") === (verb !== "reply");
  if (id === NO_ITEM && verb === "reply") return undefined;
  if (id !== undefined) {
    const named = inbox.find((item) => item.id.toLowerCase() === id.toLowerCase());
    if (!named || fits(named)) return named ?? NO_LONGER_OPEN;
    throw new UsageError(`Item ${named.id} takes ${verb === "reply" ? "`approve` or `deny`" : "`reply`"}.`);
  }
  const open = inbox.filter((item) => fits(item) && (verb !== "reply" || item.kind === "decision"));
  if (open.length > 1) {
    const lines = open.map((item) => `  ${item.id}  ${oneLine(item.title, 160)}`);
    const other = verb === "reply" ? `, or --item ${NO_ITEM} for a new prompt` : "";
    throw new UsageError(
      [`${oneLine(shortId)} has ${open.length} open items. Name one with --item${other}:`, ...lines].join("\n"),
    );
  }
  if (open[0] || verb === "reply") return open[0];
  const asked = inbox.find(({ kind }) => kind === "decision");
  const instead = asked ? ` To answer "${oneLine(asked.title, 160)}": handback reply ${oneLine(shortId)} TEXT` : "";
  return { delivered: false, why: `It has no open request, so nothing was sent.${instead}` };
}

async function send(to: Recipient, item: InboxItem | undefined, { verb, text }: Request): Promise<Delivery> {
  const { store, row: { session } } = to;
  const wait = session.waits.find(({ id }) => id === item?.id);
  if (verb !== "reply") {
    const answer = verb === "deny" ? { kind: verb, reason: text } : { kind: verb };
    return wait ? answerWait(to, wait, answer) : answerCode(to, item!.id, answer);
  }
  if (wait) return answerWait(to, wait, { kind: "pick", picks: picksIn(text!, wait.questions ?? []) });
  const delivery = await sendPrompt(to, promptFor(text!, item, to.row.inbox));
  // A question about an item is no answer to it.
  const answered = delivery.delivered && !isQuestion(text!) &&
    session.attention.items.find(({ id, kind }) => id === item?.id && kind !== "broken");
  if (answered) {
    updateSession(store, session.key, (latest) => ({ ...latest, attention: withoutItem(latest.attention, answered) }));
  }
  return delivery;
}
