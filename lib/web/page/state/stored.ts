import { effect, type Signal, signal } from "@preact/signals";

/** A value that survives a reload, and that all of the page's tabs share. */
export function stored<T>(name: string, initial: T): Signal<T> {
  const read = (): T => JSON.parse(localStorage.getItem(name) ?? "null") ?? initial;
  const value = signal(read());
  effect(() => localStorage.setItem(name, JSON.stringify(value.value ?? null)));
  addEventListener("storage", ({ key }) => {
    if (key === name) value.value = read();
  });
  return value;
}

/** Sets one entry, or with undefined removes it. The oldest go once there are `most`. */
export function put<T>(record: Signal<Record<string, T>>, key: string, value: T | undefined, most = 500): void {
  const others = Object.entries(record.value).filter(([name]) => name !== key).slice(1 - most);
  record.value = Object.fromEntries(value === undefined ? others : [...others, [key, value]]);
}
