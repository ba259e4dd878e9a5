// When something that must be done once, or once a day, was done.
import type { Store } from "./store.ts";

export function choreDoneAt(store: Store, name: string): number | undefined {
  return store.get<{ at: number }>("SELECT at FROM chores WHERE name = ?", name)?.at;
}

export function noteChore(store: Store, name: string, at: number): void {
  store.run("INSERT OR REPLACE INTO chores (name, at) VALUES (?, ?)", name, at);
}
