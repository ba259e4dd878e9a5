// Gets the user's answer to one agent: finds the one item that it is for, sends it, and logs it.
import * as v from "valibot";
import { loadAdapters } from "../../../adapters/hosts.ts";
import { messageOf } from "../../base/errors.ts";
import { oneLine } from "../../base/printable.ts";
import { maskSecrets } from "../../base/secrets.ts";
import { InboxItem } from "../../features/attention/inbox_item.ts";
import { withoutItem } from "../../features/attention/record.ts";
import { type Row, rowOf } from "../../features/attention/rows.ts";
import { isSettledBy } from "../../features/attention/settle.ts";
import type { OwedItem } from "../../model/attention.ts";
import type { Session } from "../../model/session.ts";
import { type Delivery, NO_LONGER_OPEN } from "../../model/user_answer.ts";
import { appendLog } from "../../store/log/append.ts";
import { updateSession } from "../../store/sessions.ts";
import { shortIdsIn } from "../../store/short_ids.ts";
import { nextPromptTurn } from "../../turn/record.ts";
import { afterWaits } from "../../turn/waits.ts";
import type { Context } from "../app.ts";
import { chooseAmong } from "../candidate.ts";
import { AppError } from "../errors.ts";
import { candidatesFor, sessionFor } from "../find_session.ts";
import { operation } from "../operation.ts";
import { Switch, Text, TurnNumber } from "../schemas.ts";
import { answerCode } from "./code.ts";
import { picksIn, promptFor } from "./picks.ts";
import { sendPrompt } from "./prompt.ts";
import { type Recipient, recipientOf } from "./recipient.ts";
import { Addressed, NO_ITEM, type Request } from "./request.ts";
import { queueNote } from "./steer.ts";
import { answerWait } from "./wait.ts";

/** `item` is what the answer was for. It is null for a new prompt, and where nothing was open. */
const Answered = v.object({
  delivered: v.boolean(),
  queued: Switch,
  turn: TurnNumber,
  why: Text,
  item: v.nullable(InboxItem),
});
type Answered = v.InferOutput<typeof Answered>;

function answering(verb: Request["verb"]) {
  return operation({
    name: verb,
    input: v.omit(Addressed, ["verb"]),
    output: Answered,
    caller: "user",
    run: (context, input) => answerAgent(context, { ...input, verb }),
  });
}

export const answers = { approve: answering("approve"), deny: answering("deny"), reply: answering("reply") };

/** What an answer would be for, to be shown first. `isNamed`: the user gave its id. */
export const openItem = operation({
  name: "openItem",
  input: Addressed,
  output: v.union([v.object({ item: InboxItem, isNamed: v.boolean() }), Answered]),
  caller: "anyone",
  async run(context, request) {
    const { item, isNamed } = await find(context, request);
    return item && !("delivered" in item) ? { item, isNamed } : { ...item ?? NO_LONGER_OPEN, item: null };
  },
});

async function find(
  context: Context,
  request: Addressed,
): Promise<{ row: Row; item: InboxItem | Delivery | undefined; isNamed: boolean }> {
  const { session: name, verb } = request;
  const chosen = typeof name === "string"
    ? chooseAmong(name, await candidatesFor(context, { name, verb, item: request.item }))
    : undefined;
  const session = sessionFor(context, chosen ?? name);
  const item = request.item ?? (chosen?.fit === "item" ? String(name) : undefined);
  const shortId = shortIdsIn(context.store).get(session.id);
  const row = rowOf(session, await loadAdapters(), context.env, context.clock(), shortId);
  return { row, item: itemFor(row, { ...request, item }), isNamed: item !== undefined };
}

async function answerAgent(context: Context, given: Addressed): Promise<Answered> {
  const { store, clock } = context;
  if (given.verb === "reply" && !given.text?.trim() && !given.sendBack) {
    throw new AppError("invalid", "A reply needs some text.");
  }
  const { row, item } = await find(context, given);
  if (item && "delivered" in item) return { ...item, item: null };
  if (given.sendBack && !item?.sendBack) throw new AppError("not-found", "There is no finding to send back.");
  const request = given.sendBack ? { ...given, text: item!.sendBack, queue: true } : given;
  const { delivered, why, queued = false, turn = nextPromptTurn(row.session.turn) } = await send(
    recipientOf(context, row, await loadAdapters()),
    item,
    request,
  ).catch(
    (error): Delivery => {
      if (error instanceof AppError) throw error;
      return { delivered: false, why: `The host did not confirm it: ${oneLine(messageOf(error))}.` };
    },
  );

  const { verb } = request;
  const text = request.text && oneLine(maskSecrets(request.text.slice(0, 2000)), 400);
  const summary = oneLine(
    `${verb}${delivered ? "" : queued ? " (queued)" : " (not delivered)"}: ${
      [item?.title, text].filter(Boolean).join(": ")
    }`,
  );
  const { host, id, root: cwd } = row.session;
  const detail = { verb, item: item?.id, title: item?.title, text, delivered, why };
  store.transaction(() =>
    appendLog(store, store.dir, [{ at: clock(), host, session: id, cwd, kind: "answer", summary, detail }])
  );
  const way = delivered || queued ? "" : ` To go there: handback jump ${oneLine(row.shortId)}`;
  return { delivered, ...request.queue && { queued, turn }, why: why + way, item: item ?? null };
}

/** Undefined for a reply that is simply the next prompt. */
function itemFor(
  { inbox, shortId, session }: Row,
  { verb, item: id, queue, sendBack }: Request,
): InboxItem | Delivery | undefined {
  const fits = ({ kind }: InboxItem): boolean => (kind === "permission") === (verb !== "reply");
  if (id === NO_ITEM && verb === "reply") return undefined;
  if (id !== undefined) {
    const named = inbox.find((item) => item.id.toLowerCase() === id.toLowerCase());
    if (!named || fits(named)) return named ?? NO_LONGER_OPEN;
    throw new AppError("invalid", `Item ${named.id} takes ${verb === "reply" ? "`approve` or `deny`" : "`reply`"}.`);
  }
  if (sendBack || queue) return sendBack ? inbox.find((item) => item.sendBack) : undefined;
  const open = inbox.filter((item) =>
    fits(item) && (verb !== "reply" || item.kind === "decision" && !isPassedOver(session, item))
  );
  if (open.length > 1) {
    const lines = open.map((item) => `  ${item.id}  ${oneLine(item.title, 160)}`);
    throw new AppError("ambiguous-item", [`${oneLine(shortId)} has ${open.length} open items:`, ...lines].join("\n"));
  }
  if (open[0] || verb === "reply") return open[0];
  const asked = inbox.find(({ kind }) => kind === "decision");
  const instead = asked ? ` To answer "${oneLine(asked.title, 160)}": handback reply ${oneLine(shortId)} TEXT` : "";
  return { delivered: false, why: `It has no open request, so nothing was sent.${instead}` };
}

function isPassedOver({ attention }: Row["session"], item: InboxItem | undefined): boolean {
  return attention.items.some(({ id, passedOver }) => id === item?.id && passedOver);
}

async function send(
  to: Recipient,
  item: InboxItem | undefined,
  { verb, text, queue, sendBack }: Request,
): Promise<Delivery> {
  const { store, row: { session } } = to;
  const wait = session.waits.find(({ id }) => id === item?.id);
  if (verb !== "reply") {
    const answer = verb === "deny" ? { kind: verb, reason: text } : { kind: verb };
    return wait ? answerWait(to, wait, answer) : answerCode(to, item!.id, answer);
  }
  if (wait) return answerWait(to, wait, { kind: "pick", picks: picksIn(text!, wait.questions ?? []) });
  const prompt = sendBack ? text! : promptFor(text!, item, to.row.inbox.length > 1 || isPassedOver(session, item));
  const delivery = await (queue ? queueNote : sendPrompt)(to, prompt);
  const answered = (delivery.delivered || delivery.queued) &&
    session.attention.items.find((one) => one.id === item?.id && isSettledBy(text!, one));
  if (answered) updateSession(store, session.key, (latest) => afterAnswer(latest, answered, to.clock()));
  return delivery;
}

/** Once the item has left, nothing else would show that its turn waited for it. */
function afterAnswer(session: Session, item: OwedItem, now: number): Session {
  const { attention, turn } = session;
  const hasWaited = attention.phase === "done" && (item.raised ?? 0) >= turn.firstEvent;
  return {
    ...session,
    attention: withoutItem(attention, item, now),
    turn: hasWaited && turn.stoppedAt ? afterWaits(turn, [{ at: turn.stoppedAt }], now) : turn,
  };
}
