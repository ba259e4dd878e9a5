import { awaitsGrant } from "../guard/grants.ts";
import type { Session } from "../../session/session.ts";

export interface InboxItem {
  session: string;
  host: string;
  cwd: string;
  kind: "decision" | "pending" | "broken" | "permission";
  title: string;
  detail: string;
}

/** What the user owes one agent, the most pressing first. Without `live`, its prompts are gone with its process. */
export function inboxOf({ id, host, root, presence, stops, turn }: Session, now: number, live = true): InboxItem[] {
  const fresh = (at: number): boolean => at > (presence.dismissedAt ?? 0);
  const codes = stops.filter((stop) => stop.turn === turn.number && awaitsGrant(stop, now) && fresh(stop.at))
    .map(({ code, part, loss }) => ({
      kind: "permission" as const,
      title: `Stopped: ${part}`,
      detail: `It would cost ${loss}. To let it run once: handback allow ${code}`,
    }));
  const waits = live ? presence.waits.filter(({ at }) => fresh(at)) : [];
  return [...waits, ...codes, ...presence.items].map(({ kind, title, detail }) => ({
    session: id,
    host,
    cwd: root,
    kind,
    title,
    detail,
  }));
}
