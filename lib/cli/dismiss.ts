import { dismissed } from "../features/attention/record.ts";
import { updateSession } from "../store/sessions.ts";
import type { Session } from "../model/session.ts";
import type { Store } from "../store/store.ts";

export function dismiss(store: Store, { key }: Session, now: number): void {
  updateSession(store, key, (session) => ({ ...session, attention: dismissed(session.attention, now) }));
}
