import { oneLine } from "../../base/printable.ts";
import type { Wait } from "../../model/turn.ts";
import { awaitsGrant } from "../../model/guard.ts";
import type { Session } from "../../model/session.ts";

export interface InboxItem {
  /** It stays the same for as long as the item is open. For the guard's question it is the code. */
  id: string;
  session: string;
  host: string;
  cwd: string;
  kind: "decision" | "pending" | "broken" | "permission";
  title: string;
  detail: string;
  /** What a number picks, as a reply. */
  options: string[];
}

/** What the user owes one agent, the most pressing first. Without `live`, its prompts are gone with its process. */
export function inboxOf(session: Session, now: number, live = true): InboxItem[] {
  const { host, root, attention, guard, turn } = session;
  const fresh = (at: number): boolean => at > (attention.dismissedAt ?? 0);
  const codes = guard.interceptions.filter((one) => one.turn === turn.number && awaitsGrant(one, now) && fresh(one.at))
    .map(({ code, part, loss }) => ({
      id: code!,
      kind: "permission" as const,
      title: `Stopped: ${part}`,
      detail: `It would cost ${loss}. To let it run once: handback allow ${code}`,
    }));
  const waits = live ? session.waits.filter(({ at }) => fresh(at)) : [];
  return [...waits, ...codes, ...attention.items]
    .map((item) => {
      const { id, kind, title, detail } = item;
      return { id, session: session.id, host, cwd: root, kind, title, detail, options: optionsOf(item) };
    });
}

/** A card with several questions has no one list. */
function optionsOf(
  { kind, detail, questions }: Pick<InboxItem, "kind" | "detail"> & Pick<Wait, "questions">,
): string[] {
  if (questions) return questions.length === 1 ? questions[0]!.options.map((label) => oneLine(label, 300)) : [];
  const listed = kind === "decision" ? detail.matchAll(/^\s{0,3}(\d+)[.)] +(.+)/gm) : [];
  const found = Array.from(listed, ([, number, text]) => ({ number, text: oneLine(text!.replaceAll("**", ""), 600) }));
  return found.every(({ number }, at) => Number(number) === at + 1) ? found.map(({ text }) => text) : [];
}
