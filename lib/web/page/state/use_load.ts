import { useEffect, useRef, useState } from "preact/hooks";
import { epoch } from "./live.ts";

export interface Loaded<T> {
  data?: T;
  error?: string;
}

/** Loads again when `version` changes, one request at a time, and keeps what it has meanwhile. */
export function useLoad<T>(load: () => Promise<T>, version: unknown): Loaded<T> {
  const [loaded, setLoaded] = useState<Loaded<T>>({});
  const [busy, setBusy] = useState(false);
  const [asked, wanted] = [useRef<string | undefined>(undefined), JSON.stringify([version, epoch.value])];
  useEffect(() => {
    if (busy || asked.current === wanted) return;
    asked.current = wanted;
    setBusy(true);
    load().then(
      (data) => setLoaded({ data }),
      ({ message }: Error) => setLoaded(({ data }) => ({ data, error: message })),
    ).finally(() => setBusy(false));
  }, [wanted, busy]);
  return loaded;
}

/** Runs one action at a time, and says whether one is running. */
export function useAction(): [boolean, <T>(action: () => Promise<T>) => Promise<T | undefined>] {
  const [[busy, setBusy], running] = [useState(false), useRef(false)];
  return [busy, async (action) => {
    if (running.current) return undefined;
    setBusy(running.current = true);
    return await action().finally(() => setBusy(running.current = false));
  }];
}
