// Single values: the count of events, how far the journal has been read, when a chore was done.
import type { Store } from "./store.ts";

export function readValue<T extends string | number>(store: Store, name: string): T | undefined {
  return store.get<{ value: T }>("SELECT value FROM marks WHERE name = ?", name)?.value;
}

export function writeValue(store: Store, name: string, value: string | number): void {
  store.run("INSERT OR REPLACE INTO marks (name, value) VALUES (?, ?)", name, value);
}

export function lastSequence(store: Store): number {
  return readValue<number>(store, "sequence") ?? 0;
}

/** The caller holds a transaction. */
export function nextSequence(store: Store): number {
  const next = lastSequence(store) + 1;
  writeValue(store, "sequence", next);
  return next;
}
