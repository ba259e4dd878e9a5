import { findSession, saveSession } from "../../store/sessions.ts";
import type { Store } from "../../store/store.ts";
import type { Presence } from "./presence.ts";

/** Takes a session's items out of the inbox, and a stale or ended one off the board. Its answers stay. */
export function dismiss(store: Store, host: string, id: string, now: number): void {
  store.transaction(() => {
    const stored = findSession(store, host, id);
    if (!stored) return;
    Object.assign(
      stored.session.presence,
      { items: [], unfinished: false, dismissedAt: now } satisfies Partial<Presence>,
    );
    saveSession(store, stored);
  });
}
