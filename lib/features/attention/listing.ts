import type { Session } from "../../session/session.ts";

export const SHOW_ENDED_MS = 10 * 60 * 1000;
/** An agent that owes nothing and has been silent for this long leaves the board. */
export const SHOW_SILENT_MS = 3 * 24 * 3600 * 1000;

/** Until when the board must read this session at all. Stored beside it, so that old ones cost nothing. */
export function listedUntil({ presence, stops, updatedAt }: Session): number {
  if (presence.items.length > 0 || presence.unfinished) return Number.MAX_SAFE_INTEGER;
  return updatedAt + (presence.phase === "ended" && !stops.some(({ code }) => code) ? SHOW_ENDED_MS : SHOW_SILENT_MS);
}
