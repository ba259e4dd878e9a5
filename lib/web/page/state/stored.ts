import { effect, type Signal, signal } from "@preact/signals";

/** A value that survives a reload, and that all of the page's tabs share. */
export function stored<T>(name: string, initial: T): Signal<T> {
  let known = localStorage.getItem(name) ?? JSON.stringify(initial);
  const value = signal<T>(JSON.parse(known));
  effect(() => {
    const text = JSON.stringify(value.value);
    // Writing back what another tab has written could undo its next change.
    if (text !== known) localStorage.setItem(name, known = text);
  });
  addEventListener("storage", ({ key, newValue }) => {
    if (key === name) value.value = JSON.parse(known = newValue ?? JSON.stringify(initial));
  });
  return value;
}

/** Sets one entry, or with undefined removes it. The oldest go once there are `most`. */
export function put<T>(record: Signal<Record<string, T>>, key: string, value: T | undefined, most = 500): void {
  const others = Object.entries(record.value).filter(([name]) => name !== key).slice(1 - most);
  record.value = Object.fromEntries(value === undefined ? others : [...others, [key, value]]);
}
