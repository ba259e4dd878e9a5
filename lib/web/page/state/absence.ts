// When the user last left the page for more than a moment.
import { stored } from "./stored.ts";

const BEAT_MS = 20_000;
const AWAY_MS = 5 * 60_000;

export const absence = stored<{ seenAt?: number; leftAt?: number }>("absence", {});

export function trackAbsence(): void {
  function beat(): void {
    if (document.hidden) return;
    const { seenAt, leftAt } = absence.value;
    absence.value = { seenAt: Date.now(), leftAt: seenAt && Date.now() - seenAt > AWAY_MS ? seenAt : leftAt };
  }
  beat();
  setInterval(beat, BEAT_MS);
  addEventListener("visibilitychange", beat);
}
