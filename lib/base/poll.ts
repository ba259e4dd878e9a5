import { setTimeout as sleep } from "node:timers/promises";

/** Asks until the answer is truthy or the time is up, and returns the last one. */
export async function poll<T>(ask: () => T | Promise<T>, forMs: number, everyMs = 50): Promise<T> {
  const deadline = performance.now() + forMs;
  for (;; await sleep(everyMs)) {
    const found = await ask();
    if (found || performance.now() >= deadline) return found;
  }
}
