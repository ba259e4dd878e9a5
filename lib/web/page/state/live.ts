// The board, kept fresh by a long poll.
import { computed, effect, signal } from "@preact/signals";
import type { BoardRow } from "../../../app/board.ts";
import { age } from "../../../base/wording.ts";
import type { Snapshot } from "../../feed.ts";
import { keyOf, request, token, type Who } from "./api.ts";

const RETRY_MS = 1000;
/** The server answers a poll within 20 s, so a longer silence is a dead connection. */
const SILENCE_MS = 26_000;

export const board = signal<Snapshot | undefined>(undefined);
/** Why the board is not up to date. */
export const trouble = signal<string | undefined>(undefined);
/** Goes up when anything that the page has loaded may be out of date. */
export const epoch = signal(0);
/** By the server's clock. */
export const now = signal(Date.now());
export const owed = computed(() => board.value?.rows.reduce((sum, { items }) => sum + items.length, 0) ?? 0);

let skew = 0;
let polling = new AbortController();

export function rowOf(who: Who): BoardRow | undefined {
  return board.value?.rows.find((row) => keyOf(row) === keyOf(who));
}

export function ageOf(time: string | number): string {
  return age(now.value - new Date(time).getTime());
}

export function goLive(): void {
  setInterval(() => now.value = Date.now() + skew, 1000);
  // A phone that wakes has lost its connection, and may not know that yet.
  addEventListener("visibilitychange", () => document.hidden || polling.abort());
  effect(() => {
    if (!token.value) return void (board.value = undefined);
    const ending = new AbortController();
    queueMicrotask(() => follow(ending.signal));
    return () => (ending.abort(), polling.abort());
  });
}

async function follow(ending: AbortSignal): Promise<void> {
  for (let after = ""; !ending.aborted;) {
    const own = polling = new AbortController();
    const timer = setTimeout(() => own.abort("silence"), SILENCE_MS);
    try {
      const found = await request<Snapshot & { now: number }>(`/api/board?after=${after}`, undefined, own.signal);
      if (trouble.value) epoch.value++;
      trouble.value = undefined;
      if (!found) continue;
      [after, skew, now.value, board.value] = [found.revision, found.now - Date.now(), found.now, found];
    } catch (error) {
      after = "";
      if (own.signal.aborted && own.signal.reason !== "silence") continue;
      trouble.value = (error as Error).message;
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    } finally {
      clearTimeout(timer);
    }
  }
}
