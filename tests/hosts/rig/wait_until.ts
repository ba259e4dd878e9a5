import { setTimeout as sleep } from "node:timers/promises";

/** Polls `holds`. After the timeout it throws, with `describe()` as what was waited for. */
export async function waitUntil(holds: () => unknown, describe: () => string, timeoutMs = 30_000): Promise<void> {
  const deadline = Date.now() + timeoutMs;
  while (!await holds()) {
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${describe()}`);
    await sleep(50);
  }
}
