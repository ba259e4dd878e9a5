import { isAlive } from "../base/processes.ts";
import { type Session, SHOW_SILENT_MS } from "../model/session.ts";

export function isLive({ attention: { phase, process }, updatedAt }: Session, now: number): boolean {
  return phase !== "ended" && now - updatedAt < SHOW_SILENT_MS && (!process || isAlive(process, true));
}
