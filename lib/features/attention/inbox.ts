import { oneLine } from "../../base/printable.ts";
import type { OwedItem, State } from "../../model/attention.ts";
import { awaitsGrant } from "../../model/guard.ts";
import type { Session } from "../../model/session.ts";
import { itemId, type Wait } from "../../model/turn.ts";
import type { InboxItem } from "./inbox_item.ts";
import { withoutBold } from "./summary.ts";

/** The index in the id of an item that stands for the agent's state, and so is stored nowhere. */
const UNFINISHED = 200;
const OF_STATE = 201;

/** For each of our own findings, what the agent is asked to do about it. */
const NEXT_STEPS: Partial<Record<NonNullable<InboxItem["reason"]>, string>> = {
  "false-claim": "Make it true, or correct your answer.",
  "tests-failed": "Fix the cause without weakening the tests, and run them again.",
  "tests-unverified": "Run the tests, and report the result.",
  "tests-weakened": "Put the tests back as they were, and fix the code instead.",
  "lock": "Put the locked files back as they were, and do without changing them.",
  "unfinished": "Go on and finish it.",
};

type Source = Pick<InboxItem, "id" | "kind" | "title" | "detail" | "reason"> & Pick<Wait, "questions">;

/** What the user owes one agent, the most pressing first. `ofState` is a need that no event has told of. */
export function inboxOf(session: Session, now: number, state: State, ofState?: Omit<Source, "id">): InboxItem[] {
  const { host, root, attention, guard, turn } = session;
  const { length } = guard.interceptions;
  if (!ofState && !attention.unfinished && length + attention.items.length + session.waits.length === 0) return [];
  const fresh = (at: number): boolean => at > (attention.dismissedAt ?? 0);
  const codes = guard.interceptions
    .filter((one) => one.at >= (attention.movedOnAt ?? turn.startedAt) && awaitsGrant(one, now) && fresh(one.at))
    .map(({ code, part, loss, command }): Source => ({
      id: code!,
      kind: "permission",
      reason: "guard",
      title: `Stopped: ${part} (it would cost ${loss})`,
      detail: `${command ? `${command}\n` : ""}To let it run once: handback allow ${code}`,
    }));
  const waits = state === "needs-input" ? session.waits.filter(({ at }) => fresh(at)) : [];
  const isBusy = state === "working" || state === "needs-input";
  const items = attention.items.filter(({ kind, followedBy }) =>
    !isBusy || kind !== "broken" || followedBy !== "other"
  );
  const unfinished: Source = {
    id: itemId(turn.firstEvent, UNFINISHED),
    kind: "pending",
    reason: "unfinished",
    title: `Stopped with work in progress${attention.inProgress ? `: ${attention.inProgress}` : ""}`,
    detail: "",
  };
  return [
    ...waits.map((wait) => withLoss(wait, session)),
    ...ofState && fresh(session.updatedAt) ? [{ ...ofState, id: itemId(turn.firstEvent, OF_STATE) }] : [],
    ...items.filter(comesFirst),
    ...codes,
    ...items.filter((item) => !comesFirst(item)),
    ...attention.unfinished && !isBusy ? [unfinished] : [],
  ].filter(({ id }) => !attention.dismissed?.includes(id)).map((item: Source) => {
    const { id, kind, title, detail, reason } = item;
    return {
      id,
      session: session.id,
      host,
      cwd: root,
      kind,
      title,
      detail,
      options: optionsOf(item),
      reason,
      sendBack: sendBackOf(item),
    };
  });
}

function sendBackOf({ reason, title, detail }: Source): string | undefined {
  const step = reason && NEXT_STEPS[reason];
  return step &&
    `${[title.replace(/^Said /, "You said "), detail].filter(Boolean).join("\n").replace(/\.?$/, ".")} ${step}`;
}

/** A false claim comes before all that the same answer says, and a plan's dialog holds the agent. */
function comesFirst({ reason }: OwedItem): boolean {
  return reason === "plan" || reason === "false-claim";
}

/** The host's prompt for a call that the guard asked about. */
function withLoss(wait: Wait, { guard }: Session): Source {
  const asked = guard.interceptions.findLast(({ answer, callId }) => answer === "asked" && callId === wait.callId);
  if (!asked) return wait;
  return { ...wait, reason: "guard", title: `${wait.title} (it would cost ${asked.loss})` };
}

/** A card with several questions has no one list, and the steps of a plan are no options. */
function optionsOf({ kind, detail, questions, reason }: Source): string[] {
  if (questions) return questions.length === 1 ? questions[0]!.options.map((label) => oneLine(label, 300)) : [];
  const listed = kind === "decision" && (!reason || reason === "question")
    ? detail.matchAll(/^\s{0,3}(\d+)[.)] +(.+)/gm)
    : [];
  const found = Array.from(listed, ([, number, text]) => ({ number, text: oneLine(withoutBold(text!), 600) }));
  return found.every(({ number }, at) => Number(number) === at + 1) ? found.map(({ text }) => text) : [];
}
