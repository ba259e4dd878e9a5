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
    .map(({ id, kind, title, detail }) => ({ id, session: session.id, host, cwd: root, kind, title, detail }));
}
